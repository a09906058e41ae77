package graph

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Request says what to draw.
type Request struct {
	why.Trees
	// Provider, if set, is the local name, type or source to narrow the diagram to.
	Provider string
	// Module, if set, is the address, call name or directory to narrow it to.
	Module string
}

type builder struct {
	Request
	selection
	mask      func(string) string
	diagram   *Diagram
	ids       map[*wiring.Module]int
	needs     why.Needs
	places    place.Evaluator
	findings  map[string][]finding.Finding
	rootsWith map[finding.Occurrence]map[*wiring.Root]bool
}

// New makes a diagram. If the requested provider or module does not exist, the error suggests a similar one.
func New(request Request) (*Diagram, error) {
	selected, err := narrow(request)
	if err != nil {
		return nil, err
	}
	b := builder{
		Request: request, selection: selected, mask: request.Result.Mask.Text,
		diagram: &Diagram{Version: jsonVersion, Roots: []Root{}, Modules: []*Module{}},
		ids:     map[*wiring.Module]int{}, needs: why.Needs{}, findings: map[string][]finding.Finding{},
		rootsWith: request.Result.RootsWith(),
	}
	for _, f := range request.Result.Findings {
		b.findings[f.Dir] = append(b.findings[f.Dir], f)
	}
	for _, root := range selected.roots {
		b.diagram.Roots = append(b.diagram.Roots, b.root(root))
	}
	return b.diagram, nil
}

func (b *builder) root(root *wiring.Root) Root {
	drawn := Root{
		Dir: b.path(root.Dir), Kind: why.KindOf(root), Engine: root.Engine(), Module: b.module(root.RootModule),
		Role: root.Purpose.Role, Reason: root.Purpose.Reason, Requirements: []Requirement{}, Faults: []Fault{},
	}
	for _, r := range root.Requirements() {
		if b.hasProvider(r.Provider) {
			requirement := Requirement{Address: b.mask(r.Provider.String()), Constraint: r.Constraint().String()}
			if entry := root.Lock.Entry(r.Provider); entry != nil && entry.Version != nil {
				requirement.Locked = b.mask(entry.Version.Text)
			}
			drawn.Requirements = append(drawn.Requirements, requirement)
		}
	}
	if root.Dir != root.RootModule.Dir {
		drawn.Faults = b.faults(b.findings[root.Dir])
	}
	return drawn
}

func (b *builder) module(m *wiring.Module) int {
	if id, drawn := b.ids[m]; drawn {
		return id
	}
	drawn := &Module{ID: len(b.diagram.Modules), Dir: b.path(m.Dir), Providers: []Provider{}, Calls: []Call{}}
	drawn.Remote = b.mask(m.RemoteName())
	b.ids[m], b.diagram.Modules = drawn.ID, append(b.diagram.Modules, drawn)

	// Each finding belongs to the first call or provider that it lies in, even one that is not drawn.
	// The rest belong to the module.
	left := b.findingsOf(m)
	take := func(ranges ...text.Range) []finding.Finding {
		liesIn := func(f finding.Finding) bool {
			return slices.ContainsFunc(ranges, func(r text.Range) bool { return r.Written().Touches(f.Range) })
		}
		taken := finding.Filter(left, liesIn)
		left = slices.DeleteFunc(left, liesIn)
		return taken
	}
	for _, call := range m.Calls {
		faults := take(call.Block.Range())
		if b.calls[call] {
			drawn.Calls = append(drawn.Calls, b.call(call, faults))
		}
	}
	for _, n := range m.LocalNames {
		faults := take(rangesOf(n)...)
		if b.hasProvider(n.Provider) && !n.Provider.IsBuiltIn() {
			drawn.Providers = append(drawn.Providers, b.provider(n, faults))
		}
	}
	drawn.Faults = b.faults(left)
	return drawn.ID
}

// findingsOf returns the findings in a module's directory that it has itself. Several modules share a directory
// when units add different files to it, or when roots get different releases from its remote calls.
func (b *builder) findingsOf(m *wiring.Module) []finding.Finding {
	return finding.Filter(b.findings[m.Dir], func(f finding.Finding) bool {
		roots := b.rootsWith[f.Occurrence()] // none for a fault that lies outside all modules
		return len(roots) == 0 || slices.ContainsFunc(m.Roots, func(root *wiring.Root) bool { return roots[root] })
	})
}

// rangesOf returns all the code that declares, uses, configures or locks a local name.
func rangesOf(n *wiring.LocalName) []text.Range {
	var ranges []text.Range
	if n.Entry != nil {
		ranges = append(ranges, n.Entry.Range)
	}
	for _, use := range n.Uses {
		ranges = append(ranges, use.Range)
	}
	for _, c := range n.ProviderConfigs() {
		ranges = append(ranges, c.Block.Range())
	}
	for _, root := range n.Module.RootOf {
		if entry := root.Lock.Entry(n.Provider); entry != nil {
			ranges = append(ranges, entry.Block.Range())
		}
	}
	return ranges
}

func (b *builder) provider(n *wiring.LocalName, findings []finding.Finding) Provider {
	drawn := Provider{
		Name: b.mask(n.Name), Implied: n.Implied(), Constraints: []string{},
		Configures: []string{}, Places: map[string]string{}, Expects: []string{}, Faults: b.faults(findings),
	}
	if n.Provider.Known() {
		drawn.Address, drawn.source = b.mask(n.Provider.String()), b.mask(n.Source())
	}
	for _, written := range why.Constraints(n) {
		drawn.Constraints = append(drawn.Constraints, b.mask(written))
	}
	for _, c := range n.ProviderConfigs() {
		drawn.Configures = append(drawn.Configures, b.mask(c.String()))
		if summary := b.places.Summary(c); summary != "" {
			drawn.Places[b.mask(c.String())] = b.mask(summary)
		}
	}
	if n.Entry != nil {
		for _, item := range n.Entry.Aliases {
			drawn.Expects = append(drawn.Expects, b.reference(item))
		}
	}
	return drawn
}

func (b *builder) call(call *wiring.Call, findings []finding.Finding) Call {
	drawn := Call{
		Name: b.mask(call.Name), Faults: b.faults(findings),
		PassedProviders: []PassedProvider{}, Inherits: []string{}, Missing: []string{},
	}
	source, version := why.RemoteSource(call)
	drawn.Source, drawn.Version = b.mask(source), b.mask(version)
	for _, passed := range call.PassedProviders {
		if b.hasPassed(passed) {
			item := PassedProvider{Child: b.reference(passed.InChild), Parent: b.reference(passed.InParent)}
			drawn.PassedProviders = append(drawn.PassedProviders, item)
		}
	}
	if call.To == nil {
		drawn.Unseen = why.UnseenReason(call)
		return drawn
	}
	drawn.Module = new(b.module(call.To))
	for _, key := range b.needs.Of(call.To) {
		switch next, name := call.Step(key), b.mask(providerConfigName(call, key)); {
		case !b.hasProvider(key.Provider):
		case next.Continues && next.Passed == nil:
			drawn.Inherits = append(drawn.Inherits, name)
		case !next.Continues && next.End.Kind == wiring.Absent:
			drawn.Missing = append(drawn.Missing, name)
		}
	}
	slices.Sort(drawn.Inherits)
	drawn.Inherits = slices.Compact(drawn.Inherits)
	return drawn
}

// providerConfigName uses the child's local name, or the source if that name means another provider in the parent.
func providerConfigName(call *wiring.Call, key addrs.ProviderConfigKey) string {
	local := why.LocalName(call.To, key)
	inParent := call.From.LocalName(local.Name)
	if inParent != nil && inParent.Provider.Known() && inParent.Provider != key.Provider {
		local.Name = key.Provider.Source(call.To.Engine)
	}
	return local.String()
}

func (b *builder) reference(r *configs.ProviderConfigRef) string {
	if !r.Readable() {
		return "?"
	}
	return b.mask(r.String())
}

func (b *builder) faults(findings []finding.Finding) []Fault {
	faults := make([]Fault, len(findings))
	for i, f := range findings {
		faults[i] = Fault{
			Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message,
			File: b.path(f.Range.File.Path), Line: f.Range.StartPosition().Line, severity: f.Severity,
		}
	}
	return faults
}

func (b *builder) path(path string) string { return b.mask(b.Paths.Relative(path)) }
