package module

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Setting is an argument or an object's item that must be a constant string.
type Setting struct {
	// Range covers the name and the value.
	Range text.Range
	Value *syntax.Expr
	// Text is the value if Constant is set.
	Text     string
	Constant bool
}

// attributeSetting reads an argument, where the engines take a number for a string too. It is nil if absent.
func attributeSetting(block *syntax.Block, name string) *Setting {
	attribute := block.Attribute(name)
	if attribute == nil {
		return nil
	}
	return primitiveSetting(attribute.Range(), &attribute.Value)
}

func primitiveSetting(whole text.Range, value *syntax.Expr) *Setting {
	setting := &Setting{Range: whole, Value: value}
	if constant, ok := value.Constant(); ok && !constant.IsNull() && !syntax.HugeNumber(constant) {
		if converted, err := convert.Convert(constant, cty.String); err == nil {
			setting.Text, setting.Constant = converted.AsString(), true
		}
	}
	return setting
}

func itemSetting(item syntax.Item) *Setting {
	setting := &Setting{Range: item.Range(), Value: item.Value}
	setting.Text, setting.Constant = item.Value.String()
	return setting
}
