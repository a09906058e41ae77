package syntax

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/text"
)

// An Expr is an expression in either dialect.
type Expr struct {
	Range text.Range

	json hcl.Expression // nil in native syntax
	once sync.Once
	node hclsyntax.Expression
	// original is the same expression in a file with the same content.
	original *Expr
}

// An Item is one key and value of an object.
type Item struct {
	Key, Value *Expr
}

// Range returns the whole item.
func (i Item) Range() text.Range { return i.Key.Range.To(i.Value.Range) }

// IsJSON reports whether the expression is written in JSON.
func (e *Expr) IsJSON() bool { return e.json != nil }

// Node returns the expression as a native tree, with byte offsets into its file.
// A JSON string becomes a template. The tree is shared: the caller must not change it.
func (e *Expr) Node() hclsyntax.Expression {
	e.once.Do(func() {
		switch {
		case e.node != nil:
		case e.original != nil:
			e.node = e.original.Node()
		case e.IsJSON():
			e.node = e.fromJSON()
		default:
			// A heredoc needs the line end after its closing word.
			source := append(slices.Clip(e.Range.Bytes()), '\n')
			e.node = checked(hclsyntax.ParseExpression(source, "", hcl.Pos{Line: 1, Column: 1, Byte: e.Range.Start}))
		}
	})
	return e.node
}

// Part returns a node of this expression's tree as an expression of its own.
func (e *Expr) Part(node hclsyntax.Expression) *Expr {
	r := rangeIn(e.Range.File, node.Range())
	if !e.Range.Contains(r) {
		r = e.Range
	}
	return &Expr{Range: r, node: node}
}

// Constant returns the value of an expression that refers to nothing and calls nothing.
// A JSON string is taken literally, not as a template.
func (e *Expr) Constant() (cty.Value, bool) {
	expr := e.json
	if expr == nil {
		expr = e.Node()
	}
	value, diags := expr.Value(nil)
	return value, !diags.HasErrors() && value.IsWhollyKnown()
}

// String returns the value of a constant string.
func (e *Expr) String() (string, bool) {
	if value, ok := e.Constant(); ok && value.Type() == cty.String && !value.IsNull() {
		return value.AsString(), true
	}
	return "", false
}

// Items returns the items of an object that is written out.
func (e *Expr) Items() ([]Item, bool) {
	var items []Item
	if e.IsJSON() {
		pairs, diags := hcl.ExprMap(e.json)
		for _, pair := range pairs {
			items = append(items, Item{jsonExpr(e.Range.File, pair.Key), jsonExpr(e.Range.File, pair.Value)})
		}
		return items, !diags.HasErrors()
	}
	object, ok := e.Node().(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil, false
	}
	for _, item := range object.Items {
		items = append(items, Item{Key: e.Part(item.KeyExpr), Value: e.Part(item.ValueExpr)})
	}
	return items, true
}

// Elements returns the elements of a list that is written out.
func (e *Expr) Elements() ([]*Expr, bool) {
	var elements []*Expr
	if e.IsJSON() {
		list, diags := hcl.ExprList(e.json)
		for _, element := range list {
			elements = append(elements, jsonExpr(e.Range.File, element))
		}
		return elements, !diags.HasErrors()
	}
	tuple, ok := e.Node().(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, false
	}
	for _, element := range tuple.Exprs {
		elements = append(elements, e.Part(element))
	}
	return elements, true
}

// Code returns the expression that a JSON string spells out, as references do in JSON.
// Any other expression is returned as it is.
func (e *Expr) Code() *Expr {
	if !e.IsJSON() {
		return e
	}
	spelt, ok := e.String()
	if !ok {
		return e
	}
	return &Expr{Range: e.Range, node: parseInner(spelt, e.Range.Start+1, inCode)}
}

func (e *Expr) fromJSON() hclsyntax.Expression {
	if items, ok := e.Items(); ok {
		object := &hclsyntax.ObjectConsExpr{SrcRange: e.json.Range(), OpenRange: e.json.StartRange()}
		for _, item := range items {
			pair := hclsyntax.ObjectConsItem{KeyExpr: item.Key.Node(), ValueExpr: item.Value.Node()}
			object.Items = append(object.Items, pair)
		}
		return object
	}
	if elements, ok := e.Elements(); ok {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: e.json.Range(), OpenRange: e.json.StartRange()}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, element.Node())
		}
		return tuple
	}
	if template, ok := e.String(); ok {
		return parseInner(template, e.Range.Start+1, inTemplate)
	}
	value, _ := e.Constant()
	return limitCost(&hclsyntax.LiteralValueExpr{Val: value, SrcRange: e.json.Range()})
}

// ParseTemplate reads a whole file as a template. One that does not parse has an unknown value.
func ParseTemplate(file *text.File) *Expr {
	return &Expr{Range: file.Range(0, len(file.Bytes)), node: parseInner(string(file.Bytes), 0, inTemplate)}
}

// ParseExpression reads a whole file as one expression. One that does not parse has an unknown value.
func ParseExpression(file *text.File) *Expr {
	return &Expr{Range: file.Range(0, len(file.Bytes)), node: parseInner(string(file.Bytes), 0, inCode)}
}

func parseInner(source string, offset int, start mode) hclsyntax.Expression {
	file := &text.File{Bytes: []byte(source)}
	if ends, fault := measure(file, start, MaxBlockTokens); fault != nil || len(ends) > 1 {
		return unknown()
	}
	position := hcl.Pos{Line: 1, Column: 1, Byte: offset}
	if start == inTemplate {
		return checked(hclsyntax.ParseTemplate(file.Bytes, "", position))
	}
	return checked(hclsyntax.ParseExpression(file.Bytes, "", position))
}

func checked(node hclsyntax.Expression, diags hcl.Diagnostics) hclsyntax.Expression {
	if diags.HasErrors() {
		return unknown()
	}
	return limitCost(node)
}

func unknown() hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal} }
