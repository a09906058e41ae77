package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_invalid_requirement",
	Summary: "A required_providers block, an entry or a local name is malformed or missing",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkInvalidRequirement,
})

func checkInvalidRequirement(p *Pass) {
	overrides := overrideFixes{}
	for _, m := range p.Modules {
		checkRequirementBlocks(p, m, overrides)
		for _, r := range m.RequiredProvidersBlocks {
			for _, entry := range r.Entries {
				checkEntry(p, m, entry)
			}
		}
		for _, c := range m.ProviderBlocks {
			if c.Version != nil && c.Version.Value.Range.Text() != "null" {
				checkVersionOfBlock(p, m, c)
			}
		}
		for _, n := range m.LocalNames {
			checkLocalName(p, n)
		}
		checkPassedNames(p, m)
		checkFunctions(p, m)
		checkMetas(p, m)
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			checkTestRequirements(p, root, test)
		}
	}
}

func checkVersionOfBlock(p *Pass, m *wiring.Module, c *configs.ProviderConfig) {
	inForce := slices.ContainsFunc(m.ProviderConfigs, func(merged *wiring.ProviderConfig) bool {
		return merged.Version != nil && merged.Version.Value == c.Version.Value
	})
	if inForce && m.ResolveLocalName(c.Name).Provider.IsBuiltIn() {
		p.Report(m, describeBuiltInVersion(c.Name, c.Version))
	} else {
		checkConstraint(p, m, c.Name, c.Version, inForce)
	}
}

func checkTestRequirements(p *Pass, root *wiring.Root, test *wiring.Test) {
	for _, c := range test.ProviderConfigs {
		if !addrs.ValidLocalName(c.Name) && root.RootModule.LocalName(c.Name) == nil {
			p.Report(root.RootModule, invalidName(c.Name, c.Block.Labels[0].Range), root)
		}
		if c.Version != nil && c.Version.Constant && !c.Mock() && root.Engine() == addrs.OpenTofu {
			checkConstraint(p, root.RootModule, c.Name, c.Version, false)
		}
	}
	for _, r := range test.ProviderConfigRefs {
		known := root.RootModule.LocalName(r.Name) != nil || slices.ContainsFunc(test.ProviderConfigs, func(c *configs.ProviderConfig) bool { return c.Name == r.Name })
		if r.Site == configs.PassedKey && r.Readable() && !addrs.ValidLocalName(r.Name) && !known {
			p.Report(root.RootModule, invalidName(r.Name, r.Range()), root)
		}
	}
}

func checkRequirementBlocks(p *Pass, m *wiring.Module, overrides overrideFixes) {
	primary := slices.DeleteFunc(slices.Clone(m.RequiredProvidersBlocks), func(r *configs.RequiredProviders) bool { return r.Override || r.Parent == nil })
	for _, r := range m.RequiredProvidersBlocks {
		f := finding.Finding{Severity: finding.Error, Subject: "required_providers", Range: r.Block.Header}
		switch {
		case len(r.Block.Labels) > 0:
			f.Message, f.Label = "a required_providers block takes no label", "the provider's name belongs inside"
		case r.Assigned:
			f.Message, f.Label = "required_providers is a block, so it takes no equals sign", "this is read as an argument"
			f.Fix = new(refactor.Plan).DropEquals(r.Block).Fix("drop the equals sign", true)
		case r.Parent == nil:
			f.Message, f.Label = "required_providers must stand inside a terraform block", "this is at the top level"
			if f.Fix = new(refactor.Plan).Wrap(m, r).Fix("wrap it in a terraform block", true); len(primary) > 0 && !r.Override {
				f.Fix = new(refactor.Plan).Merge(m, r, primary[0]).Fix("move its entries to the module's required_providers", true)
			}
		case !r.Override && len(primary) > 1 && r != blockToKeep(m, primary):
			f = describeSecondBlock(m, r, blockToKeep(m, primary))
			overrides.advise(&f, m)
		default:
			continue
		}
		p.Report(m, f)
	}
}

// blockToKeep prefers a block that a person wrote, in the file kept for that purpose.
func blockToKeep(m *wiring.Module, blocks []*configs.RequiredProviders) *configs.RequiredProviders {
	rank := func(r *configs.RequiredProviders) int {
		switch file := r.Block.Header.File; {
		case configs.IsGenerated(file):
			return 2
		case strings.HasPrefix(filepath.Base(file.Path), m.Graph.RequirementsFile()+"."):
			return 0
		}
		return 1
	}
	return slices.MinFunc(blocks, func(a, b *configs.RequiredProviders) int { return rank(a) - rank(b) })
}

func describeSecondBlock(m *wiring.Module, second, kept *configs.RequiredProviders) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, Subject: "required_providers", Range: second.Block.Header, Label: "a second block",
		Message: "a module may have only one required_providers block",
		Help:    "Merge the two, or put one in an override file, whose name ends in _override.tf.",
		Related: []finding.Related{related(kept.Block.Header, "the other one")},
		Fix:     new(refactor.Plan).Merge(m, second, kept).Fix("merge the two blocks", true),
	}
}

func checkLocalName(p *Pass, n *wiring.LocalName) {
	if addrs.ValidLocalName(n.Name) {
		return
	}
	var place text.Range
	for _, use := range slices.Backward(n.Uses) {
		// The engine puts the prefix of a type in lower case itself.
		byPrefix := use.Kind == wiring.ByImport || use.Resource != nil && use.Resource.ProviderRef == nil
		if use.Kind != wiring.ByFunction && (!byPrefix || !addrs.ValidProviderPart(n.Name)) {
			place = use.Range
		}
	}
	if n.Entry != nil && !validName(n) {
		place = n.Entry.NameRange
	}
	if place.IsZero() {
		return
	}
	f := invalidName(n.Name, place)
	if corrected := correctedName(n.Name); addrs.ValidLocalName(corrected) && (n.Entry == nil || n.Module.Entry(corrected) == nil) {
		f.Fix = new(refactor.Plan).Rename(n.Module, n.Name, corrected).Fix(fmt.Sprintf("rename it to %q", corrected), true)
	}
	p.Report(n.Module, f)
}

// checkPassedNames reports a malformed key of a providers map, unless the child has that very name.
func checkPassedNames(p *Pass, m *wiring.Module) {
	for _, call := range m.Calls {
		for _, pass := range call.PassedProviders {
			name := pass.InChild.Name
			if !pass.InChild.Readable() || addrs.ValidLocalName(name) || call.To != nil && call.To.LocalName(name) != nil && !validName(call.To.LocalName(name)) {
				continue
			}
			f := invalidName(name, pass.InChild.Range())
			if corrected := correctedName(name); addrs.ValidLocalName(corrected) {
				f.Fix = new(refactor.Plan).ReplaceWord(pass.InChild.Range(), name, corrected).Fix(fmt.Sprintf("write %q", corrected), true)
			}
			p.Report(m, f)
		}
	}
}

func correctedName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

func invalidName(name string, place text.Range) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, Subject: name, Range: place, Label: "not a local name",
		Message: fmt.Sprintf("%q cannot be a provider's local name", name),
		Help:    "A local name has lower-case letters, digits and single dashes between them.",
	}
	if strings.Contains(name, ".") {
		f.Help = "The alias belongs in the block's alias argument only. In JSON, several blocks of one provider form an array under its name."
	}
	return f
}

func checkFunctions(p *Pass, m *wiring.Module) {
	reported := map[string]bool{}
	for _, surely := range []bool{true, false} {
		for _, function := range m.ProviderFunctionCalls {
			n := m.LocalName(function.Name)
			if n.Entry != nil || reported[n.Name] || m.MayLack("required_providers") || evaluatedByValidate(m, function) != surely ||
				impliedFaultOf(n).severity == finding.Error {
				continue
			}
			reported[n.Name] = true
			p.Report(m, describeFunction(n, function, surely))
		}
	}
}

// evaluatedByValidate reports whether validate surely stumbles over the call. OpenTofu checks each; Terraform only evaluates.
func evaluatedByValidate(m *wiring.Module, f configs.ProviderFunctionCall) bool {
	if m.Engine == addrs.OpenTofu || f.Guarded {
		return m.Engine == addrs.OpenTofu && f.Block.Type != "removed"
	}
	if i := slices.IndexFunc(m.ProviderConfigs, func(c *wiring.ProviderConfig) bool { return c.Block == f.Block }); i >= 0 {
		return m.ProviderConfigs[i].Validated()
	}
	return slices.Contains([]string{"locals", "output", "module", "resource", "data", "ephemeral", "action", "variable", "check", "import"}, f.Block.Type)
}

func describeFunction(n *wiring.LocalName, function configs.ProviderFunctionCall, refused bool) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, Subject: n.Name, Range: function.Range, Label: "no entry of this name",
		Message: fmt.Sprintf("a provider function needs an entry %q in this module's own required_providers", n.Name),
		Help:    "A resource that implies the provider, or an entry in a caller, is not enough.",
	}
	if !refused {
		f.Severity, f.Help = finding.Warning, "validate may not evaluate this call, but it can never succeed."
	}
	if another, _ := meantByTree(n); another || n.Provider != addrs.BuiltIn && (!isHashiCorps(n.Provider) || catalog.Lookup(n.Provider).Successor != "") {
		adviseSource(&f, n, wiring.SourceCandidates(n), n.Required())
	} else {
		f.Fix = declareFix(n, n.Source(), true)
	}
	return f
}

func checkMetas(p *Pass, m *wiring.Module) {
	for i, meta := range m.ProviderMetas {
		provider := m.ResolveLocalName(meta.Label(0)).Provider
		earlier := slices.IndexFunc(m.ProviderMetas[:i], func(other *syntax.Block) bool { return m.ResolveLocalName(other.Label(0)).Provider == provider })
		if earlier >= 0 && provider.Known() {
			p.Report(m, finding.Finding{
				Severity: finding.Error, Subject: "provider_meta " + meta.Label(0), Range: meta.Header, Label: "a second block",
				Message: "a module may have only one provider_meta block for " + provider.Source(m.Engine),
				Related: []finding.Related{related(m.ProviderMetas[earlier].Header, "the first one")},
			})
		}
	}
}
