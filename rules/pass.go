package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Verdict is a finding and the roots that have its fault.
type Verdict struct {
	finding.Finding
	Roots []*wiring.Root
}

// An Outcome is what the rules made of a graph, before settings and ignore comments are applied.
// One fault may be in it several times.
type Outcome struct {
	Verdicts []Verdict
	// Secrets holds the ranges that no output may show.
	Secrets []text.Range
	// Failures holds a sentence for each rule that broke down.
	Failures []string
}

// A Pass is one rule's view of a run.
type Pass struct {
	*wiring.Graph
	// Settings is that of the deepest directory that holds all that is checked. A module may have nearer ones.
	Settings settings.Settings

	// History is what has changed since the base, and what the states show.
	History *history.Comparison
	rule    *Rule
	outcome *Outcome
}

// Run applies the rules. Those that the settings turn off run too, unless they give only notices:
// a fix is judged by all errors, and a secret stays concealed.
func Run(graph *wiring.Graph, rules []*Rule) Outcome {
	return RunWithHistory(graph, &history.Comparison{}, rules)
}

// RunWithHistory is Run for a graph that was compared with its past.
func RunWithHistory(graph *wiring.Graph, past *history.Comparison, rules []*Rule) Outcome {
	var outcome Outcome
	common := graph.Settings.For(graph.SelectedDir)
	for _, last := range []bool{false, true} {
		for _, rule := range rules {
			p := &Pass{Graph: graph, Settings: common, History: past, rule: rule, outcome: &outcome}
			if rule.last == last && (rule.Gravest > finding.Notice || p.WantsNotices()) {
				p.run()
			}
		}
	}
	return outcome
}

func (p *Pass) run() {
	defer func() {
		if cause := recover(); cause != nil {
			p.outcome.Failures = append(p.outcome.Failures, fmt.Sprintf("the rule %s broke down: %v. This is a fault in tfwire, not in the configuration", p.rule.Name, cause))
		}
	}()
	p.rule.Check(p)
}

// WantsNotices reports whether the rule's notices would be shown anywhere, so that it need not work them out otherwise.
func (p *Pass) WantsNotices() bool { return p.Graph.Settings.AnyShows(p.rule.Name, finding.Notice) }

// Conceal keeps ranges out of every output.
func (p *Pass) Conceal(secrets ...text.Range) {
	for _, secret := range secrets {
		p.outcome.Secrets = append(p.outcome.Secrets, secret.Written())
		if secret.Generated() { // its text may come from a local of the generator
			p.outcome.Secrets = append(p.outcome.Secrets, secret)
		}
	}
}

// Report records a fault of a module. It counts against the given roots, or else against all that read its file.
// A range in generated text moves to the lines that generate it, and one in a remote module to that module's call.
func (p *Pass) Report(m *wiring.Module, f finding.Finding, roots ...*wiring.Root) {
	if len(roots) == 0 {
		roots = m.RootsReading(f.Range.File)
	}
	hasRange := func(file configs.ParsedFile) bool { return file.Doc.File == f.Range.File } // a link may leave the package
	switch inRemote := p.isRemote(f.Range) || m.Installed && slices.ContainsFunc(m.Files, hasRange); {
	case inRemote && f.Severity == finding.Notice:
	case inRemote && m.Installed:
		p.reportAtCalls(m, f, roots)
	case inRemote:
		for _, root := range roots {
			p.reportAtUnit(m, f, root)
		}
	default:
		f.Dir = cmp.Or(f.Dir, m.Dir)
		if p.IsRemote(f.Dir) && len(roots) > 0 { // the lines are a unit's own
			f.Dir = roots[0].Dir
		}
		p.ReportOutside(p.withRelease(m, f), roots...)
	}
}

// ReportOutside records a fault that belongs to no module. The finding must have its Dir.
func (p *Pass) ReportOutside(f finding.Finding, roots ...*wiring.Root) {
	if f.Range.IsZero() {
		panic("a finding has no range: " + f.Message)
	}
	if p.isRemote(f.Range) {
		for _, root := range roots {
			p.reportAtUnit(root.RootModule, f, root)
		}
		return
	}
	if p.editsRemote(f.Fix) {
		f.Fix = nil
	}
	f.CallerHelp = ""
	if f.Range.Interpolated() {
		f.Subject = f.Range.Written().Text() // one slip in a template is one fault, however often it is rendered
	}
	if strings.HasSuffix(f.Range.File.Path, ".json") {
		f.Help = withExamplesAsJSON(f.Help)
	}
	f.Rule, f.Range = p.rule.Name, f.Range.Written()
	f.Related = slices.Clone(f.Related)
	if len(roots) == 1 && roots[0].Unit != nil && roots[0].Unit.ChosenAt != f.Range {
		f.Related = append(f.Related, finding.Related{Message: roots[0].Unit.Choice(), Range: roots[0].Unit.ChosenAt})
	}
	f.Related = slices.DeleteFunc(f.Related, func(r finding.Related) bool { return r.Range.IsZero() })
	for i, end := range f.Related {
		f.Related[i].Range = end.Range.Written()
		if !end.ExampleOnly {
			f.Causes = append(f.Causes, f.Related[i].Range.File.Path)
		}
	}
	p.outcome.Verdicts = append(p.outcome.Verdicts, Verdict{Finding: f, Roots: roots})
}

// reportUnitFaults reports the selected faults that Terragrunt itself has with a unit.
func (p *Pass) reportUnitFaults(selected func(terragrunt.Fault) bool) {
	roots := map[*terragrunt.Unit][]*wiring.Root{}
	for _, root := range p.Roots {
		roots[root.Unit] = append(roots[root.Unit], root)
	}
	for _, unit := range p.Units {
		for _, fault := range unit.Faults {
			if selected(fault) {
				p.ReportOutside(finding.Finding{
					Severity: fault.Severity, Message: fault.Message, Help: fault.Help,
					Range: fault.Range, Related: fault.Related, Dir: unit.Dir,
					Subject: fault.Subject, SubjectIsPath: fault.SubjectIsPath,
				}, roots[unit]...)
			}
		}
	}
}

// HasTwin is the former name of HasOtherOfType.
func (p *Pass) HasTwin(provider addrs.Provider) bool { return p.HasOtherOfType(provider) }
