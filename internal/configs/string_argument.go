package configs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A StringArgument is an argument or an object's item that must be a constant string.
type StringArgument struct {
	// Range covers the name and the value.
	Range text.Range
	Value *syntax.Expr
	// Text is the value if Constant is set.
	Text     string
	Constant bool
}

// readStringArgument reads an argument, where the engines take a number for a string too. It is nil if absent.
func readStringArgument(block *syntax.Block, name string) *StringArgument {
	attribute := block.Attribute(name)
	if attribute == nil {
		return nil
	}
	return primitiveArgument(attribute.Range(), &attribute.Value)
}

func primitiveArgument(whole text.Range, value *syntax.Expr) *StringArgument {
	setting := &StringArgument{Range: whole, Value: value}
	if constant, ok := value.Constant(); ok && !constant.IsNull() && !syntax.HugeNumber(constant) {
		if converted, err := convert.Convert(constant, cty.String); err == nil {
			setting.Text, setting.Constant = converted.AsString(), true
		}
	}
	return setting
}

func itemArgument(item syntax.Item) *StringArgument {
	setting := &StringArgument{Range: item.Range(), Value: item.Value}
	setting.Text, setting.Constant = item.Value.String()
	return setting
}
