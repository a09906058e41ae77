package configs

import (
	"slices"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// merge returns base with the arguments and nested blocks that an override block replaces.
func (m *Module) merge(base, override *syntax.Block) *syntax.Block {
	if base == nil {
		return override
	}
	attributes := slices.DeleteFunc(slices.Clone(override.Attributes), func(a *syntax.Attribute) bool {
		return a.Name == "depends_on" || a.Name == "version" && a.Value.Range.Text() == "null"
	})
	// An override changes some flags of lifecycle, but no condition, trigger or enabled.
	blocks := slices.DeleteFunc(slices.Clone(override.Blocks), func(b *syntax.Block) bool { return b.Type == "lifecycle" })
	// In JSON a nested block looks like an argument, so either replaces the other.
	replaced := map[string]bool{}
	for _, a := range attributes {
		replaced[a.Name] = true
	}
	for _, b := range blocks {
		replaced[generatedType(b)] = true
	}
	merged := *base
	merged.Attributes = slices.DeleteFunc(slices.Clone(base.Attributes), func(a *syntax.Attribute) bool { return replaced[a.Name] })
	merged.Blocks = slices.DeleteFunc(slices.Clone(base.Blocks), func(b *syntax.Block) bool { return replaced[generatedType(b)] })
	merged.Attributes, merged.Blocks = append(merged.Attributes, attributes...), append(merged.Blocks, blocks...)
	kept := slices.Collect(merged.AllAttributes())
	for attribute := range base.AllAttributes() {
		if len(m.ProviderFunctionCalls) > 0 && !slices.Contains(kept, attribute) {
			m.dropFunctionsOf(attribute)
		}
	}
	return &merged
}

// generatedType returns a block's type or, for a dynamic block, the type of those that it makes.
func generatedType(b *syntax.Block) string {
	if b.Type == "dynamic" {
		return b.Label(0)
	}
	return b.Type
}

// dropFunctionsOf forgets the calls in an argument that an override replaces, since no engine evaluates them.
func (m *Module) dropFunctionsOf(replaced *syntax.Attribute) {
	if replaced != nil {
		m.ProviderFunctionCalls = slices.DeleteFunc(m.ProviderFunctionCalls, func(f ProviderFunctionCall) bool { return f.argument == replaced })
	}
}
