// Package check is one run: load, resolve, apply the rules and ignore comments, and fix to the fixed point.
// It only reads; a front end writes the changes.
package check

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/rules"
)

// A Session keeps what it has read and parsed for later runs. It serves one run at a time.
type Session struct {
	store *vfs.Store
	cache load.Cache
	rules []*rules.Rule
}

// NewSession returns a session that has read nothing. It runs tfwire's rules and any others given.
func NewSession(others ...*rules.Rule) *Session { return NewSessionOver(vfs.NewStore(), others...) }

// NewSessionOver is NewSession for a store that need not be the disk.
func NewSessionOver(store *vfs.Store, others ...*rules.Rule) *Session {
	return &Session{store: store, rules: append(rules.All(), others...)}
}

// Refresh forgets what has changed on disk, and reports whether anything has. It may run beside a check.
func (s *Session) Refresh() bool { return s.store.Refresh() }

// Store returns the session's view of the disk, so that a front end need not read or parse a file again.
func (s *Session) Store() *vfs.Store { return s.store }

// A Request says what to check. Paths are absolute.
type Request struct {
	WorkDir string
	// Paths holds directories, which are walked, and files, which stand for their modules.
	Paths []string
	// Dirs holds directories that stand for their own module only.
	Dirs     []string
	Settings settings.Settings
	// Overlay holds text that is not on disk. Keep a file's value between runs to keep its parse.
	Overlay vfs.Overlay
	// Alone looks for no callers and takes what is selected for roots, under every engine that they could have.
	Alone bool
	// Unverified skips trying the fixes in memory. A finding's Fix then only shows that Fix is worth asking.
	Unverified bool
}

// A Result is what a run found.
type Result struct {
	Repository string
	// Findings is in a stable order and has each fault once.
	Findings []finding.Finding
	Skipped  []finding.Skipped
	// Secrets holds the ranges that no output may show.
	Secrets []text.Range
	// Failures has a sentence for each rule that broke down. They are in Skipped too.
	Failures []string
	Engines  []addrs.Engine
	// Modules counts the directories that were reported on, and Roots those that they were judged under.
	Modules, Roots int
	Graph          *wiring.Graph
}

// AddFailures records rules that broke down.
func (r *Result) AddFailures(failures []string) {
	r.Failures = append(r.Failures, failures...)
	for _, failure := range failures {
		r.Skipped = append(r.Skipped, finding.Skipped{Path: r.Repository, Kind: finding.SkippedFailure, Reason: failure})
	}
}

// Check runs the rules. It fails only for a path that does not exist.
func (s *Session) Check(request Request) (*Result, error) {
	a, err := s.analyse(request, s.store.With(request.Overlay))
	if err != nil {
		return nil, err
	}
	return s.publish(request, a), nil
}

func (s *Session) publish(request Request, a *analysis) *Result {
	result := &Result{
		Repository: a.graph.Repository, Findings: slices.Clone(a.shown), Skipped: slices.Clone(a.graph.Skipped),
		Secrets: a.outcome.Secrets, Graph: a.graph,
	}
	result.AddFailures(a.outcome.Failures)
	if !request.Unverified {
		s.verify(request, a, result.Findings)
	}
	modules, roots := map[string]bool{}, map[string]bool{}
	for _, root := range a.graph.Roots {
		roots[root.Dir] = true
		if !slices.Contains(result.Engines, root.Engine()) {
			result.Engines = append(result.Engines, root.Engine())
		}
	}
	for _, m := range a.graph.Modules {
		if a.graph.Scope[m.Dir] {
			modules[m.Dir] = true
		}
	}
	result.Modules, result.Roots = len(modules), len(roots)
	slices.SortFunc(result.Engines, func(a, b addrs.Engine) int { return slices.Index(addrs.Engines, a) - slices.Index(addrs.Engines, b) })
	return result
}
