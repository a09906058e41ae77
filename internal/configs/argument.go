package configs

import (
	"slices"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// An Argument is an attribute whose value the engine evaluates.
type Argument struct {
	*syntax.Attribute
	// Within holds the blocks that enclose it, the outermost first.
	Within []*syntax.Block
}

// unevaluated holds, by the type of their block, the attributes that are read as constants or as syntax.
var unevaluated = map[string][]string{
	"variable": {"description", "default", "type"}, "output": {"description"}, "import": {"to"}, "lifecycle": {"ignore_changes"},
}

// Arguments returns the arguments of a block and of all blocks in it. A nil block has none.
func Arguments(block *syntax.Block) []Argument {
	if block == nil {
		return nil
	}
	return appendArguments(nil, []*syntax.Block{block})
}

func appendArguments(arguments []Argument, within []*syntax.Block) []Argument {
	block := within[len(within)-1]
	for _, attribute := range block.Attributes {
		if !slices.Contains(unevaluated[block.Type], attribute.Name) {
			arguments = append(arguments, Argument{attribute, within})
		}
	}
	for _, inner := range block.Blocks {
		arguments = appendArguments(arguments, append(slices.Clip(within), inner))
	}
	return arguments
}

// In reports whether the argument is inside a block of that type. In JSON, where a block looks like an argument, it may be that block.
func (a Argument) In(blockType string) bool {
	return a.Name == blockType && a.Value.IsJSON() ||
		slices.ContainsFunc(a.Within, func(b *syntax.Block) bool { return b.Type == blockType })
}

// References returns the named values that the argument refers to. The iterator of a dynamic block does not count.
func (a Argument) References() []Reference {
	references := References(a.Attribute)
	for _, dynamic := range a.repeatedBy() {
		iterator := dynamic.Label(0)
		if named := dynamic.Attribute("iterator"); named != nil {
			iterator = named.Value.Range.Text()
		}
		references = slices.DeleteFunc(references, func(m Reference) bool { return m.Root == iterator })
	}
	return references
}

// repeatedBy returns the dynamic blocks that evaluate the argument once for each element.
func (a Argument) repeatedBy() []*syntax.Block {
	return slices.DeleteFunc(slices.Clone(a.Within), func(b *syntax.Block) bool {
		return b.Type != "dynamic" || b.Attribute("for_each") == a.Attribute
	})
}

// InOptionalBlock reports whether the argument is in a dynamic block that may have no elements.
func (a Argument) InOptionalBlock() bool {
	return a.Name == "dynamic" && a.Value.IsJSON() || slices.ContainsFunc(a.repeatedBy(), func(dynamic *syntax.Block) bool {
		var elements []*syntax.Expr
		if forEach := dynamic.Attribute("for_each"); forEach != nil {
			elements, _ = forEach.Value.Elements()
		}
		return len(elements) == 0
	})
}

// mayBeSkipped reports whether Terraform's validate may pass over the argument.
func (a Argument) mayBeSkipped() bool {
	switch top := a.Within[0]; {
	case top.Type == "check":
		return a.In("assert")
	case top.Type == "import":
		return top.Attribute("for_each") != nil && a.Name != "for_each"
	case a.In("connection") && top.Block("provisioner") == nil:
		return true
	}
	return a.InOptionalBlock() || a.In("action_trigger")
}
