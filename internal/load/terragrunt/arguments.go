package terragrunt

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// arguments are the settings of a block, or of the object that Terragrunt takes in its place.
type arguments struct {
	config *config
	header text.Range
	// written holds the arguments that are written out. If it is nil, computed holds them.
	written  map[string]*syntax.Expr
	computed cty.Value
	// origin is the expression that computed comes from, if that is known.
	origin *syntax.Expr
}

var absent = cty.NullVal(cty.DynamicPseudoType)

func (c *config) blockArguments(block *syntax.Block) arguments {
	args := arguments{config: c, header: block.Header, written: map[string]*syntax.Expr{}}
	for _, attribute := range block.Attributes {
		args.written[attribute.Name] = &attribute.Value
	}
	return args
}

func (c *config) objectArguments(header text.Range, object *syntax.Expr) arguments {
	args := arguments{config: c, header: header, written: map[string]*syntax.Expr{}}
	items, writtenOut := object.Items()
	for _, item := range items {
		name, known := item.Key.String()
		args.written[name], writtenOut = item.Value, writtenOut && known
	}
	if !writtenOut {
		args.written, args.computed, args.origin = nil, c.scope.Value(object), object
	}
	return args
}

// nested returns the arguments of an argument whose value is an object.
func (a arguments) nested(name string) arguments {
	if object := a.written[name]; object != nil {
		return a.config.objectArguments(a.header, object)
	}
	return arguments{config: a.config, header: a.header, computed: a.value(name), origin: a.origin}
}

// isNull reports whether there is no object at all.
func (a arguments) isNull() bool { return a.written == nil && a.computed.IsNull() }

// value returns an argument's value, which is null if it is not set.
func (a arguments) value(name string) cty.Value {
	if expr := a.written[name]; expr != nil {
		return a.config.scope.Value(expr)
	}
	if a.written != nil || a.isNull() {
		return absent
	}
	entries, known := eval.AsMap(a.computed)
	if !known {
		return cty.DynamicVal
	}
	if value, set := entries[name]; set {
		return value
	}
	return absent
}

func (a arguments) string(name, fallback string) (value string, known bool) {
	set := a.value(name)
	if set.IsNull() {
		return fallback, true
	}
	return eval.AsString(set)
}

func (a arguments) bool(name string) (value, known bool) {
	word, known := a.string(name, "false")
	return word == "true", known
}

// term returns the expression that gives an argument its value.
func (a arguments) term(name string) term { return term{a.config, cmp.Or(a.written[name], a.origin)} }

// rangeOf returns the range of an argument, or the header if the argument is not written out.
func (a arguments) rangeOf(name string) text.Range {
	if expr := a.written[name]; expr != nil {
		return expr.Range
	}
	return a.header
}

func elementsOf(value cty.Value) ([]cty.Value, bool) {
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return nil, false
	}
	return value.AsValueSlice(), true
}
