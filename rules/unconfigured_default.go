package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unconfigured_default",
	Summary: "A block gets an empty default configuration, although the provider has settings under another name",
	Gravest: finding.Warning,
	Check:   checkUnconfiguredDefault,
})

// needNoSettings holds the HashiCorp providers whose empty configuration works as it should.
var needNoSettings = []string{"archive", "cloudinit", "external", "http", "local", "null", "random", "template", "time", "tls"}

func checkUnconfiguredDefault(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			if resource := defaultConsumer(n); resource != nil && installable(n) && (!isHashiCorps(n.Provider) || !slices.Contains(needNoSettings, n.Provider.Type)) {
				checkDefault(p, resource)
			}
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			for i := range test.Runs {
				checkRunDefaults(p, root, test, i)
			}
		}
	}
}

// defaultConsumer returns the first block that uses a name's default configuration, or nil.
func defaultConsumer(n *wiring.LocalName) *wiring.Resource {
	for _, use := range n.Uses {
		if use.Resource != nil && use.Resource.ProviderKey.Alias == "" {
			return use.Resource
		}
	}
	return nil
}

// choosesByKey reports whether the default is reached only through a reference such as aws[each.key], which is the fault.
func choosesByKey(resource *wiring.Resource, b wiring.Binding) bool {
	for hop := b.Path; hop != nil; hop = hop.Next {
		if hop.Passed != nil && hop.Passed.InParent.InstanceKey != nil {
			return true
		}
	}
	return resource.ProviderRef != nil && resource.ProviderRef.InstanceKey != nil
}

func checkDefault(p *Pass, resource *wiring.Resource) {
	beta := resource.ProviderKey.Provider
	beta.Type += "-beta"
	for _, b := range resource.Module.Resolve(resource.ProviderKey) {
		if b.Kind != wiring.Implicit || choosesByKey(resource, b) {
			continue
		}
		var offered []*wiring.ProviderConfig
		var ends []finding.Related
		for _, c := range b.Root.RootModule.ProviderConfigs {
			if c.HasArguments() && (c.Key.Provider == resource.ProviderKey.Provider || c.Key.Provider == beta) {
				offered, ends = append(offered, c), append(ends, related(c.Block.Header, "%s has settings", c))
			}
		}
		if len(offered) == 0 {
			continue
		}
		f := finding.Finding{
			Severity: finding.Warning, Subject: resource.LocalName.Name, Range: resource.Range, Label: "this uses the default configuration",
			Message: fmt.Sprintf("%s gets an empty configuration of %s: the root gives settings only to %s", resource.Address(), resource.LocalName.Source(), list(offered, "and")),
			Help:    fmt.Sprintf("Select one of those, or add a default provider block. An empty one says that the environment configures it:\n  provider %q {}", resource.LocalName.Name),
			Related: firstFew(ends),
		}
		for hop := b.Path; hop != nil; hop = hop.Next {
			if hop.Next == nil {
				f.Related = append(f.Related, related(hop.Call.Block.Header, "this call passes none of them as the default"))
			}
		}
		p.Report(resource.Module, f, b.Root)
	}
}

// checkRunDefaults is for a run with a providers map, which gets nothing else of its file.
func checkRunDefaults(p *Pass, root *wiring.Root, test *wiring.Test, index int) {
	providers, target := test.Runs[index].Providers, test.Targets[index]
	if providers == nil || len(providers.Items) == 0 || target == nil {
		return
	}
	for _, c := range test.ProviderConfigs {
		n := target.LocalName(c.Name)
		if c.Alias != "" || !c.HasArguments() && !c.Mock() || !installable(n) || defaultConsumer(n) == nil || target.ProviderConfig(addrs.ProviderConfigKey{Provider: n.Provider}) != nil ||
			slices.ContainsFunc(providers.Items, func(item configs.PassedProviderConfig) bool {
				return !addrs.ValidLocalName(item.InChild.Name) || item.InChild.LocalProviderConfig == c.LocalProviderConfig
			}) {
			continue
		}
		p.Report(root.RootModule, finding.Finding{
			Severity: finding.Warning, Subject: test.Runs[index].Block.Label(0) + " " + c.Name, Range: providers.Attribute.NameRange, Label: "this leaves out " + c.Name,
			Message: fmt.Sprintf("this run gets an empty configuration of %s, not the one of its file", n.Source()),
			Help:    lines("A run with a providers map gets only what the map names. Add:", fmt.Sprintf("  %s = %s", c.Name, c.Name)),
			Related: []finding.Related{related(c.Block.Header, "the file's configuration"), related(defaultConsumer(n).Range, "used here")},
		}, root)
	}
}
