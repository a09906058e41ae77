// Package check loads and resolves modules, applies the rules and ignore comments, and works out the fixes.
// It only reads; a front end writes the changes.
package check

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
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

	bases  bases
	states history.Cache
}

// NewSession returns a session that has read nothing. It runs tfwire's rules and any others given.
func NewSession(others ...*rules.Rule) *Session { return NewSessionOver(vfs.NewStore(), others...) }

// NewSessionOver is NewSession for a store that need not be the disk.
func NewSessionOver(store *vfs.Store, others ...*rules.Rule) *Session {
	return &Session{store: store, rules: append(rules.All(), others...)}
}

// Refresh forgets what has changed on disk, and reports whether anything has. It may run beside a check.
func (s *Session) Refresh() bool {
	changed := s.store.Refresh()
	basesChanged, statesChanged := s.bases.refresh(changed), s.states.Refresh(s.store)
	return changed || basesChanged || statesChanged
}

// Store returns the session's view of the disk, so that a front end need not read or parse a file again.
func (s *Session) Store() *vfs.Store { return s.store }

// A Request says what to check. Paths are absolute.
type Request struct {
	WorkDir string
	// Paths lists directories, which are searched for modules, and files, which select their own module.
	Paths []string
	// Dirs lists directories that select their own module only.
	Dirs []string
	// ReadSettings reads the nearest settings file of each module. If it is nil, none is read.
	ReadSettings settings.Reader
	// Settings overrides those files.
	Settings settings.Settings
	// Overlay has text that is not on disk. A file is not parsed again if the next run is given the same value.
	Overlay vfs.Overlay
	// Alone looks for no callers: each selected module is checked as a root, under every engine that it could have.
	Alone bool
	// SkipSnippets judges no snippets, since a tool has listed the paths and no person has named them.
	SkipSnippets bool
	// GuessFrom, if set, is an earlier load whose guess of the engine stands.
	GuessFrom *load.Workspace
	// Unverified saves the time of trying each fix. Session.Fix may then refuse a fix that a finding offers.
	Unverified bool
	// Secrets lists credentials that are known from other runs, to be masked like those that this run finds.
	Secrets []text.Range
	// DefaultBase is the base if the settings name none.
	DefaultBase string
	// BaseFrom is the path whose settings name the base. The default is the deepest that holds all that is selected.
	BaseFrom string
	// BaseOptional lists a base that cannot be read as not seen. Otherwise the run fails.
	BaseOptional bool
	// TipWillDo compares with the base itself if it has no merge base with HEAD, as in a shallow clone.
	TipWillDo bool
	// State is the state of the one root that is selected, or nil.
	State *history.NamedState
	// SkipLocalStates reads no state unasked, so that the base alone decides.
	SkipLocalStates bool
	// OnlyNew leaves out, and does not fix, the findings that the base has too. Without a base it takes "auto".
	OnlyNew bool
	// UntrackedIsOld counts a file that is neither added to Git nor in Paths as a part of the base too.
	UntrackedIsOld bool

	// old is set during a run with OnlyNew.
	old *oldFindings
}

func (r Request) selected() []string { return slices.Concat(r.Paths, r.Dirs) }

// A Result is what a run found. Credentials are already masked in its findings, reasons and failures.
type Result struct {
	Repository string
	// Findings is in a stable order and has each fault once.
	Findings []finding.Finding
	Skipped  []finding.Skipped
	// Mask must be applied to whatever else an output takes from the files: lines, names and patches.
	Mask finding.Mask
	// ByHand is what the fixes that led to this result leave to do, grouped by root.
	ByHand []finding.Task
	// Failures has a sentence for each rule that broke down. They are in Skipped too.
	Failures []string
	Engines  []addrs.Engine
	// Modules counts the directories that were reported on, and Roots the roots that they were checked in.
	Modules, Roots int
	Graph          *wiring.Graph
	// History is what has changed since the base, and what the states show. It is not masked.
	History *history.Comparison
	// OnlyNew is set if the findings that the base has too are left out. LeftOut counts them.
	OnlyNew bool
	LeftOut int

	verdicts []rules.Verdict
}

// RootsWith returns, for the occurrence of each finding, the roots that it counts against.
func (r *Result) RootsWith() map[finding.Occurrence]map[*wiring.Root]bool {
	roots := map[finding.Occurrence]map[*wiring.Root]bool{}
	for _, v := range r.verdicts {
		at := v.Occurrence()
		if roots[at] == nil {
			roots[at] = map[*wiring.Root]bool{}
		}
		for _, root := range v.Roots {
			roots[at][root] = true
		}
	}
	return roots
}

// AddFailures records rules that broke down.
func (r *Result) AddFailures(failures []string) {
	for _, failure := range failures {
		reason := r.Mask.Text(failure)
		r.Failures = append(r.Failures, reason)
		r.Skipped = append(r.Skipped, finding.Skipped{Path: r.Repository, Kind: finding.SkippedFailure, Reason: reason})
	}
}

// Check runs the rules. It fails only for a path that does not exist, a fault in a settings file,
// a base that cannot be read, and a state that belongs to no one root.
func (s *Session) Check(request Request) (*Result, error) {
	a, err := s.start(&request)
	if err != nil {
		return nil, err
	}
	defer a.finish()
	return s.result(request, a, finding.NewMask(slices.Concat(request.Secrets, a.outcome.Secrets))), nil
}

// result prepares an analysis for the front ends. All that they get is masked here.
func (s *Session) result(request Request, a *analysis, mask finding.Mask) *Result {
	result := &Result{Repository: a.graph.Repository, Findings: slices.Clone(a.shown), Mask: mask, Graph: a.graph}
	if !request.Unverified {
		s.verify(request, a, result.Findings)
	}
	for i, f := range result.Findings {
		result.Findings[i] = mask.Finding(f)
	}
	result.verdicts = a.outcome.Verdicts
	result.History, result.OnlyNew, result.LeftOut = a.history, request.OnlyNew, a.leftOut
	for _, skipped := range slices.Concat(a.graph.Skipped, a.history.Skipped) {
		skipped.Reason = mask.Text(skipped.Reason)
		result.Skipped = append(result.Skipped, skipped)
	}
	result.AddFailures(a.outcome.Failures)

	modules, roots, engines := map[string]bool{}, map[string]bool{}, map[addrs.Engine]bool{}
	for _, root := range a.graph.Roots {
		if a.graph.Hides(root.Dir) {
			continue
		}
		engines[root.Engine()] = true
		if root.Purpose.Role == load.RootRole {
			roots[root.Dir] = true
		}
	}
	for _, m := range a.graph.Modules {
		if a.graph.Scope[m.Dir] {
			modules[m.Dir] = true
		}
	}
	result.Modules, result.Roots = len(modules), len(roots)
	result.Engines = slices.DeleteFunc(slices.Clone(addrs.Engines), func(e addrs.Engine) bool { return !engines[e] })
	return result
}
