package wiring

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// eachWithoutForEach returns the block's first use of each that validate surely evaluates, or the zero BlockProblem.
func (c *ProviderConfig) eachWithoutForEach() BlockProblem {
	if !bytes.Contains(c.Block.Braces.Bytes(), []byte("each.")) {
		return BlockProblem{}
	}
	for _, argument := range configs.Arguments(c.Block) {
		for _, r := range argument.References() {
			if r.Root == "each" && !argument.InOptionalBlock() && c.validated() {
				return BlockProblem{Kind: EachWithoutForEach, Range: r.Range, Word: r.Address()}
			}
		}
	}
	return BlockProblem{}
}

// forEachValueProblem returns why OpenTofu refuses the value of the block's for_each, or the zero BlockProblem.
func (c *ProviderConfig) forEachValueProblem() BlockProblem {
	m, p := c.Module, BlockProblem{Range: c.ForEach.Value.Range}
	value, written := m.Scope().Value(&c.ForEach.Value), m.FollowLocals(&c.ForEach.Value)
	if configs.IsConditional(written) {
		value = cty.DynamicVal
	}
	kind, variable := value.Type(), m.variableBehind(written)
	isList := kind.IsTupleType() || kind.IsListType() || configs.MakesList(written) || m.isListVariable(written)
	switch dynamic := m.notStatic(c.ForEach, map[*syntax.Attribute]bool{nil: true}); {
	case dynamic != nil:
		p.Kind, p.Word, p.Other = ForEachNotStatic, dynamic.Needs, dynamic.Range
	case configs.CallsFunction(written, "sensitive") || startsWith(variable, "sensitive", "true"):
		p.Kind = ForEachSensitive
	case startsWith(variable, "ephemeral", "true"):
		p.Kind = ForEachEphemeral
	case isList && hasNonStrings(value):
		p.Kind = ForEachList
	case isList:
		p.Kind = ForEachListOfStrings
	case kind.IsPrimitiveType() || value.IsNull() || kind.IsSetType() && hasNonStrings(value):
		p.Kind = ForEachWrongType
	}
	return p
}

// variableBehind returns the variable whose keys or elements are an expression's keys, or nil.
func (m *Module) variableBehind(expr *syntax.Expr) *syntax.Block {
	for range 3 { // enough for toset(keys(...)), and an end to locals that refer to each other
		if argument := configs.SoleArgument(expr, "toset", "tomap", "keys"); argument != nil {
			expr = m.FollowLocals(argument)
		}
	}
	return m.Variables[strings.TrimPrefix(expr.Range.Text(), "var.")]
}

// isListVariable reports whether an expression is a variable of a list type, or one without a type that a caller gives a list.
func (m *Module) isListVariable(expr *syntax.Expr) bool {
	name := strings.TrimPrefix(expr.Range.Text(), "var.")
	if variable := m.Variables[name]; variable == nil || variable.Attribute("type") != nil {
		return startsWith(variable, "type", "list(")
	}
	return slices.ContainsFunc(m.Callers, func(call *Call) bool {
		given := call.Block.Attribute(name)
		return given != nil && configs.MakesList(call.From.FollowLocals(&given.Value))
	})
}

// startsWith reports whether a block, which may be nil, has an argument whose code starts with a prefix.
func startsWith(block *syntax.Block, argument, prefix string) bool {
	return block != nil && block.Attribute(argument) != nil && strings.HasPrefix(block.Attribute(argument).Value.Range.Text(), prefix)
}

func hasNonStrings(collection cty.Value) bool {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return false
	}
	return slices.ContainsFunc(collection.AsValueSlice(), func(v cty.Value) bool { return v.IsKnown() && v.Type() != cty.String })
}

// notStatic returns the first thing that an argument needs and that OpenTofu cannot know while it loads the modules, or nil.
// It follows locals, and what callers give for variables.
func (m *Module) notStatic(argument *syntax.Attribute, seen map[*syntax.Attribute]bool) *Dependency {
	if seen[argument] {
		return nil
	}
	seen[argument] = true
	if calls := configs.ProviderFunctionCalls(&argument.Value); len(calls) > 0 {
		return &Dependency{Needs: "a provider function", Range: calls[0].Range}
	}
	for _, r := range configs.References(argument) {
		var found *Dependency
		switch r.Root {
		case "path", "terraform", "tofu":
		case "local":
			found = m.notStatic(m.Locals[r.Name], seen)
		case "var":
			for _, call := range m.Callers {
				found = cmp.Or(found, call.From.notStatic(call.Block.Attribute(r.Name), seen))
			}
		default:
			found = &Dependency{Needs: r.Address(), Range: r.Range}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// sharedForEach returns the resources and calls that use the block's instances and have the same for_each.
func (c *ProviderConfig) sharedForEach() (found []BlockProblem) {
	if len(configs.References(c.ForEach)) == 0 {
		return nil
	}
	own := configs.Canonical(&c.ForEach.Value)
	for _, r := range c.Module.RefsTo(c.LocalProviderConfig) {
		if r.InstanceKey == nil || r.Block == nil || r.Block.Type != "resource" && r.Block.Type != "module" {
			continue
		}
		if forEach := r.Block.Attribute("for_each"); forEach != nil && configs.Canonical(&forEach.Value) == own {
			found = append(found, BlockProblem{
				Kind: ForEachShared, Range: forEach.Value.Range, Other: c.ForEach.Value.Range, Word: r.Block.Header.Text(),
			})
		}
	}
	return found
}
