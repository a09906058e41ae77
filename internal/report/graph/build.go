package graph

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Request says what to draw.
type Request struct {
	Paths  report.Paths
	Starts []why.Start
	// Findings are marked where they lie.
	Findings []finding.Finding
	// Mask takes credentials out of a text.
	Mask func(string) string
	// Provider, if set, is the local name, type or source to narrow the diagram to.
	Provider string
	// Module, if set, is the address, call name or directory to narrow it to.
	Module string
}

type builder struct {
	Request
	selection
	diagram  *Diagram
	ids      map[*wiring.Module]int
	needs    why.Needs
	findings map[string][]finding.Finding
}

// New makes a diagram. It fails for a provider or a module that no tree has, and names the nearest.
func New(request Request) (*Diagram, error) {
	selected, err := narrow(request)
	if err != nil {
		return nil, err
	}
	b := builder{
		Request: request, selection: selected, diagram: &Diagram{Version: jsonVersion, Roots: []Root{}, Modules: []*Module{}},
		ids: map[*wiring.Module]int{}, needs: why.Needs{}, findings: map[string][]finding.Finding{},
	}
	for _, f := range request.Findings {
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
		Requirements: []Requirement{}, Faults: []Fault{},
	}
	for _, r := range root.Requirements() {
		if b.hasProvider(r.Provider) {
			requirement := Requirement{Address: b.Mask(r.Provider.String()), Constraint: r.Constraint().String()}
			if entry := root.Lock.Entry(r.Provider); entry != nil && entry.Version != nil {
				requirement.Locked = b.Mask(entry.Version.Text)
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
	b.ids[m], b.diagram.Modules = drawn.ID, append(b.diagram.Modules, drawn)

	// Each finding goes to the first part that holds it, even a part that is left out; the rest are the module's.
	left := slices.DeleteFunc(slices.Clone(b.findings[m.Dir]), func(f finding.Finding) bool { return ofAnotherUnit(m, f) })
	take := func(places ...text.Range) (taken []finding.Finding) {
		left = slices.DeleteFunc(left, func(f finding.Finding) bool {
			holds := slices.ContainsFunc(places, func(r text.Range) bool { return why.Meets(r.Written(), f.Range) })
			if holds {
				taken = append(taken, f)
			}
			return holds
		})
		return taken
	}
	for _, call := range m.Calls {
		if faults := take(call.Block.Range()); b.calls[call] {
			drawn.Calls = append(drawn.Calls, b.call(call, faults))
		}
	}
	for _, n := range m.LocalNames {
		if faults := take(placesOf(n)...); b.hasProvider(n.Provider) && !n.Provider.IsBuiltIn() {
			drawn.Providers = append(drawn.Providers, b.provider(n, faults))
		}
	}
	drawn.Faults = b.faults(left)
	return drawn.ID
}

// ofAnotherUnit reports whether a finding lies in the Terragrunt files of a unit that only shares the module's directory.
func ofAnotherUnit(m *wiring.Module, f finding.Finding) bool {
	path := f.Range.File.Path
	return len(m.RootOf) > 0 && filepath.Ext(path) == ".hcl" && !vfs.Within(m.Dir, path) && !slices.ContainsFunc(m.RootOf, func(root *wiring.Root) bool {
		return root.Unit == nil || filepath.Dir(path) == root.Dir || slices.Contains(root.Unit.Reads, path)
	})
}

func placesOf(n *wiring.LocalName) []text.Range {
	var places []text.Range
	if n.Entry != nil {
		places = append(places, n.Entry.Range)
	}
	for _, use := range n.Uses {
		places = append(places, use.Range)
	}
	for _, c := range n.Module.ProviderConfigs {
		if c.Name == n.Name {
			places = append(places, c.Block.Range())
		}
	}
	for _, root := range n.Module.RootOf {
		if entry := root.Lock.Entry(n.Provider); entry != nil {
			places = append(places, entry.Block.Range())
		}
	}
	return places
}

func (b *builder) provider(n *wiring.LocalName, findings []finding.Finding) Provider {
	drawn := Provider{
		Name: b.Mask(n.Name), Implied: n.Implied(), Constraints: []string{},
		Configures: []string{}, Expects: []string{}, Faults: b.faults(findings),
	}
	if n.Provider.Known() {
		drawn.Address, drawn.source = b.Mask(n.Provider.String()), b.Mask(n.Source())
	}
	for _, written := range why.Constraints(n) {
		drawn.Constraints = append(drawn.Constraints, b.Mask(written))
	}
	for _, c := range n.Module.ProviderConfigs {
		if c.Name == n.Name {
			drawn.Configures = append(drawn.Configures, b.Mask(c.String()))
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
	drawn := Call{Name: b.Mask(call.Name), PassedProviders: []PassedProvider{}, Inherits: []string{}, Lacks: []string{}, Faults: b.faults(findings)}
	for _, passed := range call.PassedProviders {
		if b.hasPassed(passed) {
			drawn.PassedProviders = append(drawn.PassedProviders, PassedProvider{Child: b.reference(passed.InChild), Parent: b.reference(passed.InParent)})
		}
	}
	if call.To == nil {
		drawn.Unseen = why.WhyUnseen(call)
		return drawn
	}
	drawn.Module = new(b.module(call.To))
	for _, key := range b.needs.Of(call.To) {
		switch next, name := call.Step(key), b.Mask(providerConfigName(call, key)); {
		case !b.hasProvider(key.Provider):
		case next.Continues && next.Passed == nil:
			drawn.Inherits = append(drawn.Inherits, name)
		case !next.Continues && next.End.Kind == wiring.Absent:
			drawn.Lacks = append(drawn.Lacks, name)
		}
	}
	slices.Sort(drawn.Inherits)
	drawn.Inherits = slices.Compact(drawn.Inherits)
	return drawn
}

// providerConfigName spells out the source where the caller means another provider by the same name.
func providerConfigName(call *wiring.Call, key addrs.ProviderConfigKey) string {
	local := why.LocalName(call.To, key)
	if above := call.From.LocalName(local.Name); above != nil && above.Provider.Known() && above.Provider != key.Provider {
		local.Name = key.Provider.Source(call.To.Engine)
	}
	return local.String()
}

func (b *builder) reference(r *configs.ProviderConfigRef) string {
	if !r.Readable() {
		return "?"
	}
	return b.Mask(r.String())
}

func (b *builder) faults(findings []finding.Finding) []Fault {
	faults := make([]Fault, len(findings))
	for i, f := range findings {
		faults[i] = Fault{
			Rule: f.Rule, Severity: f.Severity.String(), Message: b.Mask(f.Message),
			File: b.path(f.Range.File.Path), Line: f.Range.StartPosition().Line, severity: f.Severity,
		}
	}
	return faults
}

func (b *builder) path(path string) string { return b.Mask(b.Paths.Relative(path)) }
