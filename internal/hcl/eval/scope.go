// Package eval computes what the files alone say of an expression. Whatever depends on anything
// else, fails or costs too much is unknown. It runs nothing and reads only inside the repository.
package eval

import (
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Env is the surroundings of an expression.
type Env struct {
	Store *vfs.Store
	// Repository bounds what file() and templatefile() may read.
	Repository string
	// WorkDir is where relative paths start: the root module's directory.
	WorkDir string
	// ModuleDir is what path.module names, relative to WorkDir as in the engines.
	ModuleDir string
	Locals    map[string]*syntax.Attribute
	// Lookup, if set, gives the value of any other name, such as ("var", "region").
	// The attribute is empty when the whole object is used. It returns cty.DynamicVal for an unknown one.
	Lookup func(root, attribute string) cty.Value
	// Objects holds the names whose attributes are all known to exist, so that any other is an error that try() catches.
	Objects map[string]cty.Value
	// Functions adds to the built-in ones.
	Functions map[string]function.Function
	// Locate, if set, gives the path of the file that a path stands for, and what bounds it in place of Repository.
	Locate func(path string) (actual, bound string)
	// Share, if set, may answer for a local with what another scope has computed, and else calls evaluate.
	Share func(local *syntax.Attribute, evaluate func() Measured) Measured
	// OnRead, if set, is told of each file that is read, even if its content is then of no use.
	OnRead func(*vfs.File)
	// Account, if set, lets several scopes share one budget.
	Account *Account
}

// A Scope evaluates expressions under one budget. It is not safe for concurrent use.
type Scope struct {
	*shared
	// bound holds the names that With or a template defines.
	bound map[string]cty.Value
}

// shared is what a scope has in common with those made from it.
type shared struct {
	env    Env
	budget budget
	locals map[string]Measured
	base   *hcl.EvalContext
	depth  int
}

// New returns a scope in which nothing is evaluated yet.
func New(env Env) *Scope {
	if env.Account == nil {
		env.Account = &Account{}
	}
	return &Scope{shared: &shared{env: env, budget: budget{Account: env.Account}, locals: map[string]Measured{}}}
}

// With returns the scope with one more name, such as each or a loop's variable.
func (s *Scope) With(name string, value cty.Value) *Scope {
	bound := map[string]cty.Value{}
	maps.Copy(bound, s.bound)
	bound[name] = value
	return &Scope{shared: s.shared, bound: bound}
}

// Value returns the value of an expression, which may be unknown in whole or in part.
func (s *Scope) Value(expr *syntax.Expr) cty.Value { return s.value(expr.Node()) }

// String returns the value of an expression that is known and converts to a string.
func (s *Scope) String(expr *syntax.Expr) (string, bool) { return AsString(s.Value(expr)) }

// Bool returns the value of an expression that is known and converts to a boolean.
func (s *Scope) Bool(expr *syntax.Expr) (value, known bool) {
	word, _ := s.String(expr)
	return word == "true", word == "true" || word == "false"
}

func (s *Scope) value(node hclsyntax.Expression) (result cty.Value) {
	s.depth++
	defer func() {
		s.depth--
		if recover() != nil { // cty panics on values that make no sense together
			result = cty.DynamicVal
		}
	}()
	if s.depth > syntax.MaxNesting || s.budget.exhausted() || !s.budget.spend(syntax.CountNodes(node)*nodeCost) {
		return cty.DynamicVal
	}
	if s.base == nil {
		s.base = &hcl.EvalContext{Functions: map[string]function.Function{syntax.LoopMeter: s.budget.loopMeter()}}
	}
	s.provideFunctions(node)
	ctx := s.base.NewChild()
	ctx.Variables = s.variables(node.Variables())
	if s.budget.exhausted() {
		return cty.DynamicVal
	}
	value, diags := node.Value(ctx)
	if diags.HasErrors() || !s.budget.payFor(value) {
		return cty.DynamicVal
	}
	return value
}

// variables gives values to just the names that an expression uses.
func (s *Scope) variables(traversals []hcl.Traversal) map[string]cty.Value {
	whole, parts := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for _, traversal := range traversals {
		root, attribute := traversal.RootName(), Step(traversal, 1)
		value, isBound := s.bound[root]
		if !isBound {
			value, isBound = s.env.Objects[root]
		}
		switch {
		case isBound:
			s.budget.payFor(value)
		case root == "local" && attribute != "":
			local := s.local(attribute)
			value = local.Value
			s.budget.payForSize(local.Size)
		default:
			value = s.lookup(root, attribute)
			s.budget.payFor(value)
		}
		switch {
		case isBound || attribute == "":
			whole[root] = value
		case parts[root] == nil:
			parts[root] = map[string]cty.Value{attribute: value}
		default:
			parts[root][attribute] = value
		}
	}
	for root, attributes := range parts {
		if _, isWhole := whole[root]; !isWhole {
			whole[root] = cty.ObjectVal(attributes)
		}
	}
	return whole
}

func (s *Scope) lookup(root, attribute string) cty.Value {
	switch {
	case root == "path" && attribute == "root" && s.env.ModuleDir != "":
		return cty.StringVal(".")
	case root == "path" && attribute == "module" && s.env.ModuleDir != "":
		if relative, err := filepath.Rel(s.env.WorkDir, s.env.ModuleDir); err == nil {
			return cty.StringVal(filepath.ToSlash(relative))
		}
	case s.env.Lookup != nil:
		return s.env.Lookup(root, attribute)
	}
	return cty.DynamicVal
}

// Local returns the value of a local.
func (s *Scope) Local(name string) cty.Value { return s.local(name).Value }

func (s *Scope) local(name string) Measured {
	if value, seen := s.locals[name]; seen {
		return value
	}
	s.locals[name] = measure(cty.DynamicVal) // what a local that refers to itself gets
	local := s.env.Locals[name]
	evaluate := func() Measured { return measure((&Scope{shared: s.shared}).Value(&local.Value)) }
	switch {
	case local == nil:
	case s.env.Share != nil:
		s.locals[name] = s.env.Share(local, evaluate)
	default:
		s.locals[name] = evaluate()
	}
	return s.locals[name]
}

// LocalName returns NAME for the reference local.NAME, and "" for any other.
func LocalName(traversal hcl.Traversal) string {
	if len(traversal) != 2 || traversal.RootName() != "local" {
		return ""
	}
	return Step(traversal, 1)
}

// Step returns the name at one step of a reference, whether written .name or ["name"], or "".
func Step(traversal hcl.Traversal, index int) string {
	if index >= len(traversal) {
		return ""
	}
	switch step := traversal[index].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

// Keys returns the instance keys of a for_each that is known: those of a map, or the strings of a set.
func (s *Scope) Keys(forEach *syntax.Expr) ([]string, bool) {
	value := s.Value(forEach)
	if !isMapOrSet(value) {
		return nil, false
	}
	var keys []string
	for key := range value.Elements() {
		word, known := AsString(key)
		if !known {
			return nil, false
		}
		keys = append(keys, word)
	}
	return keys, true
}
