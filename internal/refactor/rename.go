package refactor

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Rename changes a local name wherever the module, its tests and its callers write it.
func (p *Plan) Rename(m *wiring.Module, old, with string) *rewrite.Plan {
	for _, r := range m.RequiredProvidersBlocks {
		for _, entry := range r.Entries {
			if entry.Name == old {
				p.ReplaceWord(entry.NameRange, old, with)
			}
		}
	}
	for _, f := range m.ProviderFunctionCalls {
		if f.Name == old {
			p.ReplaceWord(f.Range.File.Range(f.Range.Start+len("provider"), f.Range.End), old, with)
		}
	}
	providerConfigs := slices.Clone(m.ProviderBlocks)
	references := slices.DeleteFunc(slices.Clone(m.ProviderConfigRefs), func(r *configs.ProviderConfigRef) bool {
		return r.Site == configs.PassedKey // that is a name of the child module
	})
	for _, call := range m.Callers {
		for _, passed := range call.PassedProviders {
			references = append(references, passed.InChild)
		}
	}
	for _, root := range m.RootOf {
		for _, test := range root.Tests {
			providerConfigs = append(providerConfigs, test.ProviderConfigs...)
			references = append(references, test.ProviderConfigRefs...)
		}
	}
	for _, c := range providerConfigs {
		if c.Name == old {
			p.ReplaceWord(c.Block.Labels[0].Range, old, with)
		}
	}
	for _, meta := range m.ProviderMetas {
		if meta.Label(0) == old {
			p.ReplaceWord(meta.Labels[0].Range, old, with)
		}
	}
	for _, r := range references {
		if r.Readable() && r.Name == old {
			p.ReplaceWord(r.Range(), old, with)
		}
	}
	return &p.Plan
}

// Select moves everything that uses an undeclared local name over to a declared one.
func (p *Plan) Select(n, declared *wiring.LocalName) *rewrite.Plan {
	argument := referenceItem("provider", declared.Name)
	hasResource := slices.ContainsFunc(n.Uses, func(use wiring.Use) bool { return use.Resource != nil })
	for _, use := range n.Uses {
		switch c := use.Resource; {
		case use.Kind == wiring.ByImport && !hasResource:
			return p.Abandon()
		case use.Kind == wiring.ByImport:
			// OpenTofu does not take an import's provider from its resource, so the import needs the argument too.
			for _, i := range n.Module.Imports {
				if i.To.Value.Range == use.Range && len(i.Modules) == 0 {
					p.SetArguments(i.Block, argument)
				}
			}
		case c == nil || c.ProviderRef != nil:
		case c.Config != nil:
			p.SetArguments(c.Config.Block, argument)
		default:
			p.SetArguments(c.Import.Block, argument)
		}
	}
	return p.Rename(n.Module, n.Name, declared.Name)
}

// CorrectPrefix corrects a misspelt local name, also as the prefix of resource types and in references to them.
func (p *Plan) CorrectPrefix(n *wiring.LocalName, meant string) *rewrite.Plan {
	types := map[string]bool{}
	for _, use := range n.Uses {
		if c := use.Resource; c != nil && c.ProviderRef == nil && c.Config != nil {
			types[c.Config.Type] = true
		}
	}
	correctReferences := func(p *rewrite.Plan, code *syntax.Expr) error { //nolint:unparam // EditCode's signature
		for _, ref := range referencesIn(code) {
			root := ref.RootName()
			hasMode := root == string(configs.Data) || root == string(configs.Ephemeral)
			if (types[root] || hasMode && types[ref.name(1)]) && strings.Contains(ref.whole().Text(), n.Name+"_") {
				p.ReplaceWord(ref.whole(), n.Name+"_", meant+"_")
			}
		}
		return nil
	}
	if n.Module.Has(wiring.OtherMentionOf(n.Name)) != wiring.No {
		return p.Abandon()
	}
	for _, block := range append(blocksIn(n.Module.Files), testBlocks(n.Module.RootOf)...) {
		for _, candidate := range append(slices.Clip(block.Blocks), block) {
			if len(candidate.Labels) == 2 && types[candidate.Label(0)] {
				p.ReplaceWord(candidate.Labels[0].Range, n.Name, meant)
			}
		}
		for attribute := range block.AllAttributes() {
			if bytes.Contains(attribute.Value.Range.Bytes(), []byte(n.Name)) {
				_ = p.EditCode(&attribute.Value, stringSyntaxOf(block, attribute), correctReferences) // it never fails
			}
		}
	}
	return p.Rename(n.Module, n.Name, meant)
}

// stringSyntaxOf says whether the engines read the JSON strings of an argument as references or as templates.
func stringSyntaxOf(block *syntax.Block, attribute *syntax.Attribute) rewrite.StringSyntax {
	takesAddresses := []string{"depends_on", "replace_triggered_by", addressArguments[block.Type]}
	if block.Type == "moved" || slices.Contains(takesAddresses, attribute.Name) {
		return syntax.ParseExpression
	}
	return syntax.ParseTemplate
}
