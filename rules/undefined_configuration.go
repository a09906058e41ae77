package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_undefined_configuration",
	Summary: "A block or a call names a configuration that its module does not hold",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkUndefinedConfiguration,
})

// A need is a configuration that a module must hold, and the references that ask for it.
type need struct {
	name       *wiring.LocalName
	slot       addrs.ProviderConfigKey
	references []*configs.ProviderConfigRef
}

func checkUndefinedConfiguration(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range reportAwaited(p, m, needsOf(m)) {
			checkNeed(p, n)
			checkInstanceKeys(p, n)
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			checkRunReferences(p, root, test)
		}
	}
}

func needsOf(m *wiring.Module) []*need {
	var needs []*need
	add := func(n *wiring.LocalName, r *configs.ProviderConfigRef) {
		if failsToInstall(n) || !addrs.ValidLocalName(n.Name) || r.InstanceKey != nil && (m.Engine == addrs.Terraform || r.Alias == "") {
			return
		}
		i := slices.IndexFunc(needs, func(other *need) bool { return other.name == n && other.slot.Alias == r.Alias })
		if i < 0 {
			i, needs = len(needs), append(needs, &need{name: n, slot: addrs.ProviderConfigKey{Provider: n.Provider, Alias: r.Alias}})
		}
		needs[i].references = append(needs[i].references, r)
	}
	for _, c := range m.Resources {
		if c.ProviderKey.Alias != "" {
			add(c.LocalName, c.ProviderRef)
		}
	}
	for _, call := range m.Calls {
		for _, pass := range call.PassedProviders {
			// What the engine hands to a module that cannot be seen may be the caller's entry of the key's name.
			uncertain := call.To == nil && pass.InChild.Name != pass.InParent.Name && m.Entry(pass.InChild.Name) != nil
			if pass.Parent != nil && !uncertain && !reversed(pass) && pass.ParentKey().Provider == pass.Parent.Provider {
				add(pass.Parent, pass.InParent)
			}
		}
	}
	return needs
}

func checkNeed(p *Pass, n *need) {
	m := n.name.Module
	var lacking []wiring.Invocation
	for _, invocation := range m.MissingAt(n.slot) {
		switch listed := m.ListsAlias(n.slot); {
		case invocation.Call != nil && listed:
			// missing_alias has it.
		case invocation.Call != nil && n.slot.Alias == "":
			p.Report(invocation.Call.From, describeInherited(n, invocation.Call))
		case invocation.Root != nil && listed:
			checkRootAlias(p, n, invocation.Root)
		default:
			lacking = append(lacking, invocation)
		}
	}
	if len(lacking) == 0 {
		return
	}
	f := describeUndefined(n)
	var roots []*wiring.Root
	for _, invocation := range lacking {
		if invocation.Root != nil {
			roots = append(roots, invocation.Root)
			continue
		}
		roots = append(roots, invocation.Call.From.Roots...)
		f.Related = append(f.Related, related(invocation.Call.Block.Header, "this call does not pass it"))
	}
	f.Related = firstFew(f.Related)
	p.Report(m, f, roots...)
}

func (n *need) finding() finding.Finding {
	first := n.references[0]
	return finding.Finding{Severity: finding.Error, Subject: first.String(), Range: first.Range(), Label: "no such configuration"}
}

func describeUndefined(n *need) finding.Finding {
	f, local, m := n.finding(), n.references[0].LocalProviderConfig, n.name.Module
	f.Message = fmt.Sprintf("this module has no configuration %s", local)
	if local.Alias == "" {
		f.Message = fmt.Sprintf("%s is passed on, but this root has neither an entry nor a provider block for it", local)
		if isHashiCorps(n.name.Provider) || n.name.Provider == addrs.BuiltIn || m.KnownToExist(n.name.Provider) {
			f.Fix = new(refactor.Plan).Declare(n.name).Fix(fmt.Sprintf("declare %s", n.name.Source()), true)
		}
		return f
	}
	held := heldFor(m, n.name.Provider)
	if f.Help = "Add a provider block with that alias."; len(m.Callers) > 0 {
		f.Help = "An alias is never inherited: the module lists it in configuration_aliases, and each call passes it in providers."
	}
	if len(held) > 0 {
		f.Message += "; it has " + list(held, "and")
	}
	f.Fix = new(refactor.Plan).Supply(n.name, local.Alias).Fix(fmt.Sprintf("declare %s and pass it down", local), false)
	if meant, ok := meantConfiguration(local, m.InScope()); ok && (f.Fix == nil || len(m.Callers) == 0) {
		plan := new(refactor.Plan)
		for _, r := range m.ProviderConfigRefs {
			if r.LocalProviderConfig == local && r.Site != configs.PassedKey && r.Site != configs.AliasItem {
				plan.ReplaceWord(r.Range(), local.String(), meant)
			}
		}
		f.Label, f.Fix = "it may be a misspelling of "+meant, plan.Fix("write "+meant, false)
	}
	return f
}

// meantConfiguration returns the one configuration of the same provider whose alias is a slip away.
func meantConfiguration(local addrs.LocalProviderConfig, held []addrs.LocalProviderConfig) (string, bool) {
	var aliases []string
	for _, other := range held {
		if other.Name == local.Name {
			aliases = append(aliases, other.Alias)
		}
	}
	alias, ok := text.MeantWord(local.Alias, aliases)
	return addrs.LocalProviderConfig{Name: local.Name, Alias: alias}.String(), ok
}

// describeInherited is for a module that passes on a default which this call does not pass to it.
func describeInherited(n *need, call *wiring.Call) finding.Finding {
	local := n.name.Name
	return finding.Finding{
		Severity: finding.Error, Subject: call.Name + " " + local, Range: call.Block.Header, Label: "this call does not pass " + local,
		Message: fmt.Sprintf("module %q passes %s on, but only inherits it", call.Name, local),
		Help:    lines("A module can pass on only what it configures or is passed:", fmt.Sprintf("  providers = { %s = %s }", local, local)),
		Related: []finding.Related{related(n.references[0].Range(), "passed on here")},
		Fix:     new(refactor.Plan).Declare(n.name).PassProvider(call, n.name, "").Fix("pass "+local, true),
	}
}

// checkRootAlias is for a root that lists an alias which no caller will supply.
func checkRootAlias(p *Pass, n *need, root *wiring.Root) {
	f, m := n.finding(), n.name.Module
	f.Message = fmt.Sprintf("%s is listed in configuration_aliases, but this is a root and no caller supplies it", n.references[0])
	f.Help = "Add a provider block with that alias."
	if root.Kind == load.Tested {
		f.Message = fmt.Sprintf("%s is listed in configuration_aliases, but a module that a test runs is validated as a root", n.references[0])
	}
	if n.name.Entry != nil && n.name.Entry.ConfigurationAliases != nil {
		f.Related = []finding.Related{related(n.name.Entry.ConfigurationAliases.Range, "listed here")}
	}
	if m.Engine == addrs.OpenTofu && m.ProviderConfig(addrs.ProviderConfigKey{Provider: n.slot.Provider}) == nil {
		if root.Kind == load.Tested {
			return
		}
		f.Severity, f.Help = finding.Warning, "OpenTofu validates this, and fails at plan. "+f.Help
	}
	p.Report(m, f, root)
}

func checkInstanceKeys(p *Pass, n *need) {
	m := n.name.Module
	c := m.ProviderConfig(n.slot)
	if c == nil || c.ForEach == nil {
		return
	}
	keys, known := m.Scope().Keys(&c.ForEach.Value)
	for _, r := range n.references {
		if r.InstanceKey == nil || !known {
			continue
		}
		if key, constant := m.Scope().String(r.InstanceKey); constant && !slices.Contains(keys, key) {
			p.Report(m, finding.Finding{
				Severity: finding.Warning, Subject: r.String() + " " + key, Range: r.Range(), Label: "plan fails here",
				Message: fmt.Sprintf("%s has no instance %q; it has %s", r, key, cmp.Or(list(keys, "and"), "none")),
				Related: []finding.Related{related(c.ForEach.Range(), "its instances")},
			})
		}
	}
}

func checkRunReferences(p *Pass, root *wiring.Root, test *wiring.Test) {
	var defined []addrs.LocalProviderConfig
	for _, c := range test.ProviderConfigs {
		if c.BadAlias {
			return
		}
		defined = append(defined, c.LocalProviderConfig)
	}
	reported := map[addrs.LocalProviderConfig]bool{}
	for _, r := range test.ProviderConfigRefs {
		if r.Site != configs.PassedValue || !root.RootModule.NamesProviderConfig(r) || slices.Contains(defined, r.LocalProviderConfig) {
			continue
		}
		if reported[r.LocalProviderConfig] {
			continue
		}
		reported[r.LocalProviderConfig] = true
		f := finding.Finding{
			Severity: finding.Error, Subject: r.String(), Range: r.Range(), Label: "no such configuration",
			Message: fmt.Sprintf("this test file has no configuration %s; it has %s", r, cmp.Or(list(defined, "and"), "none")),
			Help:    "A run can pass only the provider and mock_provider blocks of its own file.",
		}
		if root.Engine() == addrs.OpenTofu {
			f.Severity = finding.Warning // it fails when the test runs
		}
		if meant, ok := meantConfiguration(r.LocalProviderConfig, defined); ok {
			plan := new(refactor.Plan)
			for _, same := range test.ProviderConfigRefs {
				if same.Site == configs.PassedValue && same.LocalProviderConfig == r.LocalProviderConfig {
					plan.ReplaceWord(same.Range(), r.String(), meant)
				}
			}
			f.Fix = plan.Fix("write "+meant, false)
		}
		p.Report(root.RootModule, f, root)
	}
}
