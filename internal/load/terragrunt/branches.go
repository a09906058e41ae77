package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// mostBranches bounds the sources that conditions may choose between. Past it, the source is unknown.
const mostBranches = 16

// A branch is one of the addresses that a source may be.
type branch struct {
	// address has one eval.Hole for each element of unknown.
	address string
	unknown []term
	isNull  bool
	// assumed gives the result of each unknown condition that leads here.
	assumed map[condition]bool
}

// A condition is the same wherever one file spells it the same way. Without a file, it is that a variable is set.
type condition struct {
	config *config
	text   string
}

// branchesOf returns what a source may be: one address, or one for each result of the conditions that are unknown.
func branchesOf(source term) []branch {
	var distinct []branch
	for _, b := range source.branches(nil, true) {
		same := func(other branch) bool {
			return modulesource.Mask(other.address) == modulesource.Mask(b.address) && other.isNull == b.isNull
		}
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, b)
		}
	}
	return distinct
}

// branches gives a term's text under some assumptions. Only if mayAssume is set does it add to them.
func (t term) branches(assumed map[condition]bool, mayAssume bool) []branch {
	value := t.value()
	if address, known := eval.AsString(value); known || value.IsNull() {
		address = strings.ReplaceAll(address, eval.Hole, "\uFFFD")
		return []branch{{address: address, isNull: value.IsNull(), assumed: assumed}}
	}
	if found := t.branchesOfParts(assumed, mayAssume); len(found) > 0 && len(found) <= mostBranches {
		return found
	}
	written := t.config.scope.Text(t.expr)
	b := branch{address: written.Value, assumed: assumed}
	for _, hole := range written.Holes {
		b.unknown = append(b.unknown, term{t.config, hole})
	}
	return []branch{b}
}

func (t term) branchesOfParts(assumed map[condition]bool, mayAssume bool) []branch {
	if !t.config.mayFollow() {
		return nil
	}
	switch node := t.node().(type) {
	case *hclsyntax.ConditionalExpr:
		return t.branchesOfCondition(node, assumed, mayAssume)
	case *hclsyntax.TemplateExpr:
		var parts []term
		for _, part := range node.Parts {
			parts = append(parts, t.part(part))
		}
		return joinBranches(make([]string, len(parts)+1), parts, assumed, mayAssume)
	case *hclsyntax.FunctionCallExpr:
		if found := t.branchesOfVariable(assumed, mayAssume); found != nil {
			return found
		}
		if literals, parts := t.formatted(); literals != nil {
			return joinBranches(literals, parts, assumed, mayAssume)
		}
	}
	if definition, found := t.definition(); found {
		return definition.branches(assumed, mayAssume)
	}
	return nil
}

// formatted splits a call of format whose verbs are all %s into the text around the verbs, and the arguments.
func (t term) formatted() (literals []string, parts []term) {
	name, args := eval.Call(t.expr)
	if name != "format" {
		return nil, nil
	}
	format, known := t.config.scope.String(args[0])
	literals = strings.Split(format, "%s")
	if !known || len(literals) != len(args) || strings.Count(format, "%") != len(args)-1 || strings.Contains(format, eval.Hole) {
		return nil, nil
	}
	for _, argument := range args[1:] {
		parts = append(parts, term{t.config, argument})
	}
	return literals, parts
}

func (t term) branchesOfCondition(node *hclsyntax.ConditionalExpr, assumed map[condition]bool, mayAssume bool) []branch {
	results := map[bool]term{true: t.part(node.TrueResult), false: t.part(node.FalseResult)}
	test := t.part(node.Condition)
	if result, known := t.config.scope.Bool(test.expr); known {
		return results[result].branches(assumed, mayAssume)
	}
	key := condition{t.config, test.expr.Range.Text()}
	if result, isAssumed := assumed[key]; isAssumed {
		return results[result].branches(assumed, mayAssume)
	}
	if !mayAssume || !test.mayGoEitherWay() {
		return nil
	}
	return slices.Concat(
		results[true].branches(with(assumed, key, true), true), results[false].branches(with(assumed, key, false), true))
}

func with(assumed map[condition]bool, key condition, result bool) map[condition]bool {
	further := map[condition]bool{key: result}
	maps.Copy(further, assumed)
	return further
}

// mayGoEitherWay reports whether one unit may meet both results of an unknown condition. That holds for what the
// user sets for a run. What a command prints may always be the same for a unit, so in a file that units share,
// a source that it chooses may be meant for other units alone.
func (t term) mayGoEitherWay() bool {
	cause := t.cause()
	var name string
	switch node := cause.node().(type) {
	case *hclsyntax.FunctionCallExpr:
		name = node.Name
	case *hclsyntax.ScopeTraversalExpr:
		name = node.Traversal.RootName()
	}
	return name == "get_env" || name == "feature" || t.config == t.config.own && (name == "run_cmd" || name == "fileexists")
}

// branchesOfVariable takes get_env with a default for a condition: the variable is set, or it is not.
func (t term) branchesOfVariable(assumed map[condition]bool, mayAssume bool) []branch {
	name, args := eval.Call(t.expr)
	if name != "get_env" || len(args) != 2 {
		return nil
	}
	variable, known := t.config.scope.String(args[0])
	fallback, key := term{t.config, args[1]}, condition{text: variable}
	isSet, isAssumed := assumed[key]
	switch {
	case !known || isSet || fallback.value().RawEquals(cty.StringVal("")):
		return nil
	case isAssumed:
		return fallback.branches(assumed, mayAssume)
	case mayAssume:
		set := branch{address: eval.Hole, unknown: []term{t}, assumed: with(assumed, key, true)}
		return append(fallback.branches(with(assumed, key, false), true), set)
	}
	return nil
}

// joinBranches puts each part between two literals. Two conditions in different parts may depend on each other, so
// that some of their combinations never occur. Hence only the first part with a condition makes assumptions.
func joinBranches(literals []string, parts []term, assumed map[condition]bool, mayAssume bool) []branch {
	joined := []branch{{address: literals[0], assumed: assumed}}
	for i, part := range parts {
		var next []branch
		for _, start := range joined {
			for _, b := range part.branches(start.assumed, mayAssume && len(joined) == 1) {
				b.address, b.unknown = start.address+b.address+literals[i+1], slices.Concat(start.unknown, b.unknown)
				b.isNull = false
				next = append(next, b)
			}
		}
		joined = next
		if len(joined[0].address) > modulesource.MaxLength {
			return nil
		}
	}
	return joined
}
