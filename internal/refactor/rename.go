package refactor

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Rename changes a local name wherever the module, its tests and its callers write it.
func (p *Plan) Rename(m *wiring.Module, old, with string) *rewrite.Plan {
	var places []text.Range
	for _, r := range m.RequiredProvidersBlocks {
		for _, entry := range r.Entries {
			if entry.Name == old {
				places = append(places, entry.NameRange)
			}
		}
	}
	configurations := slices.Clone(m.ProviderBlocks)
	references := slices.DeleteFunc(slices.Clone(m.ProviderConfigRefs), func(r *configs.ProviderConfigRef) bool { return r.Site == configs.PassedKey })
	for _, call := range m.Callers {
		for _, passed := range call.PassedProviders {
			references = append(references, passed.InChild)
		}
	}
	for _, root := range m.RootOf {
		for _, test := range root.Tests {
			configurations, references = append(configurations, test.ProviderConfigs...), append(references, test.ProviderConfigRefs...)
		}
	}
	for _, c := range configurations {
		if c.Name == old {
			places = append(places, c.Block.Labels[0].Range)
		}
	}
	for _, r := range references {
		if r.Readable() && r.Name == old {
			places = append(places, r.Range())
		}
	}
	for _, f := range m.ProviderFunctionCalls {
		if f.Name == old {
			places = append(places, f.Range.File.Range(f.Range.Start+len("provider"), f.Range.End))
		}
	}
	for _, meta := range m.ProviderMetas {
		if meta.Label(0) == old {
			places = append(places, meta.Labels[0].Range)
		}
	}
	for _, place := range places {
		p.ReplaceWord(place, old, with)
	}
	return &p.Plan
}

// Select makes all that uses a name without an entry use a declared name instead.
func (p *Plan) Select(n, declared *wiring.LocalName) *rewrite.Plan {
	for _, use := range n.Uses {
		switch c := use.Resource; {
		case use.Kind == wiring.ByImport && !slices.ContainsFunc(n.Uses, func(u wiring.Use) bool { return u.Resource != nil }):
			return p.Abandon()
		case use.Kind == wiring.ByImport:
			p.selectInImport(n.Module, use, declared)
		case c == nil || c.ProviderRef != nil:
		case c.Config != nil:
			p.SetArgument(c.Config.Block, "provider", rewrite.Reference(declared.Name))
		default:
			p.SetArgument(c.Import.Block, "provider", rewrite.Reference(declared.Name))
		}
	}
	return p.Rename(n.Module, n.Name, declared.Name)
}

// selectInImport follows the target's new provider argument, since OpenTofu resolves an import on its own.
func (p *Plan) selectInImport(m *wiring.Module, use wiring.Use, declared *wiring.LocalName) {
	for _, i := range m.Imports {
		if i.To.Value.Range == use.Range && len(i.Modules) == 0 {
			p.SetArgument(i.Block, "provider", rewrite.Reference(declared.Name))
		}
	}
}

// CorrectPrefix respells a misspelt name: in resource types, in every expression that refers to those
// resources, and wherever it stands as a local name.
func (p *Plan) CorrectPrefix(n *wiring.LocalName, meant string) *rewrite.Plan {
	types := map[string]bool{}
	for _, use := range n.Uses {
		if c := use.Resource; c != nil && c.ProviderRef == nil && c.Config != nil {
			types[c.Config.Type] = true
		}
	}
	var blocks []*syntax.Block
	for _, file := range n.Module.Files {
		blocks = append(blocks, file.Doc.Blocks...)
	}
	for _, root := range n.Module.RootOf {
		for _, test := range root.Tests {
			blocks = append(blocks, test.Doc.Blocks...)
		}
	}
	if n.Module.Has(wiring.OtherMentionOf(n.Name)) != wiring.No {
		return p.Abandon()
	}
	for _, block := range blocks {
		for _, candidate := range append(slices.Clip(block.Blocks), block) {
			if len(candidate.Labels) == 2 && types[candidate.Label(0)] {
				p.ReplaceWord(candidate.Labels[0].Range, n.Name, meant)
			}
		}
		for attribute := range block.AllAttributes() {
			if bytes.Contains(attribute.Value.Range.Bytes(), []byte(n.Name)) {
				edits, _ := rewrite.ChangeExpr(&attribute.Value, readingOf(block, attribute), respelling(types, n.Name, meant))
				p.Add(edits...)
			}
		}
	}
	return p.Rename(n.Module, n.Name, meant)
}

// respelling returns the change that gives each reference to one of the resource types another prefix.
func respelling(types map[string]bool, old, meant string) func(*syntax.Expr) ([]text.Edit, error) {
	return func(code *syntax.Expr) ([]text.Edit, error) {
		inner := new(Plan)
		for _, u := range usesIn(code) {
			if root := u.RootName(); types[root] || (root == string(configs.Data) || root == string(configs.Ephemeral)) && types[u.name(1)] {
				inner.ReplaceWord(u.whole(), old+"_", meant+"_")
			}
		}
		return inner.Added(), nil
	}
}

// readingOf returns how the engines take the JSON strings of an argument.
func readingOf(block *syntax.Block, attribute *syntax.Attribute) rewrite.StringSyntax {
	if attribute.Name == "depends_on" || attribute.Name == "replace_triggered_by" || block.Type == "moved" || addressBlocks[block.Type] == attribute.Name {
		return syntax.ParseExpression
	}
	return syntax.ParseTemplate
}
