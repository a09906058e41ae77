package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/rules"
)

// An analysis is what the rules found in one version of the files.
type analysis struct {
	graph   *wiring.Graph
	history *history.Comparison
	outcome rules.Outcome
	// shown has the findings that the request asks for. They are not yet masked, and their fixes not yet tried.
	shown []finding.Finding
	// leftOut counts those that are not shown because the base has them too.
	leftOut int
	// readersOf is set, and sorted, if only the roots that read these paths are loaded.
	readersOf []string

	ignores    map[*text.File]finding.Ignores
	scopeFiles map[string]bool
	index      *rootIndex
}

// analyse checks what the request selects.
func (s *Session) analyse(request Request, store *vfs.Store) (*analysis, error) {
	return s.analyseOnly(request, store, load.Readers{})
}

// analyseReaders checks only the roots that read some files.
func (x *fixer) analyseReaders(store *vfs.Store, readers load.Readers) (*analysis, error) {
	readers.Earlier = x.first.graph.Workspace
	return x.session.analyseOnly(x.request, store, readers)
}

// hasReadersOf reports whether every root that reads one of the paths is loaded.
func (a *analysis) hasReadersOf(paths []string) bool {
	return a.graph.Whole || !slices.ContainsFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(a.readersOf, path)
		return !found
	})
}

func (s *Session) load(request Request, store *vfs.Store, readers load.Readers) (*load.Workspace, error) {
	readers.WithSelected = request.State != nil // the state is that of the selected root
	return load.Load(load.Request{
		Store: store, Cache: &s.cache, Settings: settings.NewTree(store, request.ReadSettings, request.Settings),
		WorkDir: request.WorkDir, Paths: request.Paths, Dirs: request.Dirs, Alone: request.Alone, Readers: readers,
		SkipSnippets: request.SkipSnippets, GuessFrom: request.GuessFrom,
	})
}

func (s *Session) analyseOnly(request Request, store *vfs.Store, readers load.Readers) (*analysis, error) {
	compare := s.startComparison(request)
	loaded, err := s.load(request, store, readers)
	if err != nil {
		return nil, err
	}
	a := &analysis{graph: wiring.Build(loaded), readersOf: readers.Of}
	a.history, err = compare(a.graph)
	if err != nil {
		return nil, err
	}
	a.judge(s.rules)
	if request.old != nil {
		a.leaveOut(request.old)
	}
	return a, nil
}

// judge runs the rules on the graph and its history, and applies the settings and ignore comments.
func (a *analysis) judge(all []*rules.Rule) {
	a.ignores = map[*text.File]finding.Ignores{}
	a.outcome = rules.RunWithHistory(a.graph, a.history, all)
	mask := finding.NewMask(a.outcome.Secrets)
	severities := map[finding.Occurrence]finding.Severity{}
	obstacles := map[*finding.Fix]string{}
	for _, verdict := range a.outcome.Verdicts {
		f, severity := verdict.Finding, a.shownSeverity(verdict)
		if severity == 0 {
			continue
		}
		if f.Fix != nil {
			obstacle, known := obstacles[f.Fix]
			if !known {
				obstacle = a.obstacle(f, mask)
				obstacles[f.Fix] = obstacle
			}
			if obstacle != "" {
				f.Fix, f.FixNote = nil, "There is no fix: it would "+obstacle+"."
			}
		}
		a.shown = append(a.shown, f)
		severities[f.Occurrence()] = max(severities[f.Occurrence()], severity)
	}
	a.shown = a.oneForAlternatives(merge(a.shown))
	for i, f := range a.shown {
		a.shown[i].Severity = severities[f.Occurrence()]
	}
}

// shownSeverity returns the severity that the settings give to a verdict, or 0 if it is not shown.
func (a *analysis) shownSeverity(v rules.Verdict) (severity finding.Severity) {
	all, path := a.graph.Settings, v.Range.File.Path
	if !a.inScope(v.Finding) || a.graph.Hides(v.Dir) || all.Excludes(path) || all.Excludes(v.Dir) {
		return 0
	}
	for _, dir := range ownersOf(v) {
		s := all.For(dir)
		rule := s.Rules[v.Rule]
		excluded := s.Excludes(path) || rule.Excludes(path) || rule.Excludes(dir)
		if s.Shows(v.Rule, v.Severity) && !excluded && (rule.NotIgnorable || !a.ignored(v.Finding)) {
			severity = max(severity, cmp.Or(rule.Severity, v.Severity))
		}
	}
	return severity
}

// ownersOf returns the directories whose settings judge a verdict. That is its module's, unless the fault
// lies in what Terragrunt units add to the module: then it is theirs.
func ownersOf(v rules.Verdict) []string {
	var units []string
	for _, root := range v.Roots {
		if root.Unit != nil && root.RootModule.Dir == v.Dir && !vfs.Within(v.Dir, v.Range.File.Path) {
			units = append(units, root.Dir)
		}
	}
	if len(units) > 0 {
		return units
	}
	return []string{v.Dir}
}

// inScope reports whether a finding, or one of its causes, lies in a selected module or in one that those call.
func (a *analysis) inScope(f finding.Finding) bool {
	g := a.graph
	if g.Scope[f.Dir] || g.Named[f.Range.File.Path] {
		return true
	}
	if a.scopeFiles == nil {
		a.scopeFiles = map[string]bool{}
		for _, m := range g.Modules {
			for _, file := range m.Files {
				a.scopeFiles[file.Doc.File.Path] = a.scopeFiles[file.Doc.File.Path] || g.Scope[m.Dir]
			}
		}
	}
	return slices.ContainsFunc(f.Causes, func(path string) bool { return g.Scope[path] || a.scopeFiles[path] })
}

func (a *analysis) ignored(f finding.Finding) bool {
	for _, at := range append([]text.Range{f.Range}, f.AlsoAt...) {
		if a.ignores[at.File] == nil {
			a.ignores[at.File] = finding.IgnoresOf(at.File)
		}
		if a.ignores[at.File].Covers(f.Rule, at) {
			return true
		}
	}
	return false
}

// obstacle says why a finding's fix is never applied, in words that can follow "it would", or returns "".
func (a *analysis) obstacle(f finding.Finding, mask finding.Mask) string {
	for _, change := range text.Changes(f.Fix.Edits) {
		path := change.Path()
		inGeneratedText := slices.ContainsFunc(change.Edits, func(e text.Edit) bool { return e.Range.Generated() })
		switch s := a.graph.Settings.For(path); {
		case !change.Valid():
			return fmt.Sprintf("make edits in %s that overlap", a.relative(path))
		case inGeneratedText || configs.IsGenerated(change.Before):
			return "edit generated text"
		case s.Excludes(path) || s.Rules[f.Rule].Excludes(path):
			return fmt.Sprintf("edit %s, which is excluded", a.relative(path))
		}
	}
	switch {
	case a.fixesSnippets(f):
		return "edit snippets"
	case mask.Spreads(f.Fix):
		return "copy what looks like a credential into another file"
	}
	return ""
}

// merge sorts findings and keeps each fault once, however many modules, roots or engines have it.
// The gravest wording stays. The fixes are joined, because x.tf and x.tofu, or modules that
// share a file through a link, each need an edit of their own.
func merge(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, compareFindings)
	merged := findings[:0]
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && merged[last].Occurrence() == f.Occurrence() {
			if merged[last].Fix == nil && f.Fix != nil {
				merged[last].FixNote = ""
			}
			merged[last].Fix = joinFixes(merged[last].Fix, f.Fix)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

func compareFindings(a, b finding.Finding) int {
	return cmp.Or(a.Range.Compare(b.Range), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(b.Severity, a.Severity))
}

func joinFixes(first, second *finding.Fix) *finding.Fix {
	if first == nil || second == nil || first == second {
		return cmp.Or(first, second) // the trial shows whether a module without a fix is harmed
	}
	var edits text.EditSet
	edits.Add(first.Edits)
	edits.Add(second.Edits)
	return &finding.Fix{
		Title: first.Title, Safe: first.Safe && second.Safe, Edits: edits.All,
		ByHand: finding.JoinTasks(first.ByHand, second.ByHand),
	}
}
