package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_invalid_configuration",
	Summary: "A provider block has a bad alias, a duplicate, a reserved argument or a misused for_each",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkInvalidConfiguration,
})

func checkInvalidConfiguration(p *Pass) {
	for _, m := range p.Modules {
		for _, c := range m.ProviderBlocks {
			checkProviderBlock(p, m, c)
		}
		checkDuplicateBlocks(p, m, slices.DeleteFunc(slices.Clone(m.ProviderBlocks), func(c *configs.ProviderConfig) bool { return c.Override }))
		for _, c := range m.ProviderConfigs {
			checkForEach(p, c)
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			checkTestBlocks(p, root, test)
		}
	}
}

func blockFault(c *configs.ProviderConfig, where text.Range, label, format string, args ...any) finding.Finding {
	return finding.Finding{Severity: finding.Error, Subject: c.String(), Range: where, Label: label, Message: fmt.Sprintf(format, args...)}
}

func checkProviderBlock(p *Pass, m *wiring.Module, c *configs.ProviderConfig) {
	switch {
	case c.BadAlias:
		p.Report(m, describeBadAlias(m, c))
	case c.Orphan && !m.MayLack("provider"):
		p.Report(m, blockFault(c, c.Block.Header, "nothing to override", "an override file changes %s, which no other file defines", c))
	case c.ForEach != nil && m.Engine == addrs.Terraform:
		f := blockFault(c, c.ForEach.NameRange, "only OpenTofu has this", "Terraform does not allow for_each in a provider block")
		f.Help = lines(loopAdvice(m, c.Name), `If OpenTofu runs this root, set engine = "opentofu" in the settings.`)
		p.Report(m, f)
	case c.ForEach != nil && c.Alias == "":
		f := blockFault(c, c.ForEach.NameRange, "the block has no alias", "a default configuration cannot have for_each")
		f.Help = loopAdvice(m, c.Name)
		p.Report(m, f)
	}
	checkReserved(p, m, c)
}

func describeBadAlias(m *wiring.Module, c *configs.ProviderConfig) finding.Finding {
	if len(c.Block.Labels) > 1 {
		f := blockFault(c, c.Block.Labels[1].Range, "a second label", "a provider block has one label, its local name")
		f.Help = fmt.Sprintf("  alias = %q", c.Block.Label(1))
		return f
	}
	alias := c.AliasArgument
	f := blockFault(c, alias.Value.Range, "this is not evaluated", "an alias must be a constant string")
	word := configs.ReadProviderConfigRef(alias.Value)
	switch {
	case alias.Constant:
		f.Label, f.Message = "not an identifier", fmt.Sprintf("%q cannot be an alias", alias.Text)
		f.Help = "An alias has letters, digits, underscores and dashes, and does not start with a digit."
		if word.Readable() && word.Name == c.Name && word.Alias != "" {
			f.Fix = new(refactor.Plan).Set(alias.Value, rewrite.String(word.Alias)).Fix(fmt.Sprintf("write %q", word.Alias), false)
		}
	case word.Form == configs.Bare && word.Alias == "" && word.InstanceKey == nil && word.Name != "null":
		f.Fix = new(refactor.Plan).Set(alias.Value, rewrite.String(word.Name)).Fix("put it in quotes", true)
	default:
		f.Help = loopAdvice(m, c.Name)
	}
	return f
}

var reservedHelp = map[string]string{
	"source":     "The source belongs in the provider's entry in required_providers.",
	"count":      "A provider that nothing uses is never configured, so put count on its resources or module calls.",
	"depends_on": "A provider waits for whatever its arguments refer to.",
}

func checkReserved(p *Pass, m *wiring.Module, c *configs.ProviderConfig) {
	for _, argument := range c.Block.Attributes {
		help, reserved := reservedHelp[argument.Name]
		if countsAliases := argument.Name == "count" && c.BadAlias && c.AliasArgument != nil && !c.AliasArgument.Constant; !reserved || countsAliases {
			continue
		}
		f := blockFault(c, argument.NameRange, "a reserved name", "a provider block cannot have the argument %s", argument.Name)
		f.Help = help
		if source, constant := argument.Value.String(); constant && argument.Name == "source" {
			f.Fix = moveSource(m.ResolveLocalName(c.Name), argument, source)
		}
		p.Report(m, f)
	}
	escapes := 0
	for _, block := range c.Block.Blocks {
		if block.Type == "_" {
			escapes++
		}
		if block.Type == "lifecycle" || block.Type == "locals" {
			p.Report(m, blockFault(c, block.Header, "a reserved name", "a provider block cannot hold a %s block", block.Type))
		} else if block.Type == "_" && escapes > 1 {
			p.Report(m, blockFault(c, block.Header, "a second block", "a provider block may hold only one escaping block"))
		}
	}
}

func moveSource(n *wiring.LocalName, argument *syntax.Attribute, source string) *finding.Fix {
	plan := new(refactor.Plan)
	plan.RemoveValue(argument.Range(), &argument.Value)
	if _, err := addrs.ParseProvider(source, n.Module.Engine); err != nil || n.Explicit() && !spells(source, n) {
		return nil
	}
	if n.Explicit() {
		return plan.Fix("drop it, since the entry has that source", true)
	}
	return plan.DeclareSource(n, source).Fix("move it to required_providers", true)
}

func checkDuplicateBlocks(p *Pass, m *wiring.Module, blocks []*configs.ProviderConfig, roots ...*wiring.Root) {
	for i, c := range blocks {
		earlier := slices.IndexFunc(blocks[:i], func(other *configs.ProviderConfig) bool {
			return other.LocalProviderConfig == c.LocalProviderConfig && !other.BadAlias
		})
		if earlier < 0 || c.BadAlias {
			continue
		}
		f := blockFault(c, c.Block.Header, "a second block", "%s is configured twice", c)
		f.Help = "Give each further configuration of a provider an alias of its own."
		f.Related = []finding.Related{related(blocks[earlier].Block.Header, "the first one")}
		p.Report(m, f, roots...)
	}
}

func checkTestBlocks(p *Pass, root *wiring.Root, test *wiring.Test) {
	unique := slices.Clone(test.ProviderConfigs)
	if root.Engine() == addrs.OpenTofu {
		unique = slices.DeleteFunc(unique, func(c *configs.ProviderConfig) bool { return !c.Mock() })
	}
	checkDuplicateBlocks(p, root.RootModule, unique, root)
	for _, c := range test.ProviderConfigs {
		if !c.Mock() {
			checkProviderBlock(p, root.RootModule, c)
		} else if c.BadAlias {
			p.Report(root.RootModule, describeBadAlias(root.RootModule, c), root)
		}
		if c.Version != nil && !c.Mock() && root.Engine() == addrs.Terraform {
			f := blockFault(c, c.Version.Range, "this belongs in required_providers", "Terraform allows no version constraint in a test file")
			f.Fix = new(refactor.Plan).RemoveValue(c.Version.Range, c.Version.Value).Fix("drop it", true)
			p.Report(root.RootModule, f, root)
		}
	}
}
