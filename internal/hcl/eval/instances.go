package eval

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// MaxInstances bounds the instances that are worked out one by one.
const MaxInstances = 100

// An Instance is one repetition of a block. The zero Instance is the only one of a block that is not repeated.
type Instance struct {
	// Key is a string under for_each and a number under count.
	Key cty.Value
	// Value is each.value, which may be unknown.
	Value cty.Value
	// OfSet is set when for_each is a set, whose values are its keys.
	OfSet bool
}

// CountOrForEach returns the for_each or count argument of a block, or nil.
func CountOrForEach(block *syntax.Block) *syntax.Attribute {
	if forEach := block.Attribute("for_each"); forEach != nil {
		return forEach
	}
	return block.Attribute("count")
}

// Instances returns the instances of a block in the engines' order, or says why the files do not show them.
func Instances(scope *Scope, block *syntax.Block) ([]Instance, error) {
	argument := CountOrForEach(block)
	if argument == nil {
		return []Instance{{}}, nil
	}
	var instances []Instance
	var known bool
	if argument.Name == "count" {
		instances, known = counted(scope, &argument.Value)
	} else {
		instances, known = keyed(scope.Value(&argument.Value))
	}
	if !known {
		return nil, whyUnknown(scope, argument)
	}
	if len(instances) > MaxInstances {
		return nil, fmt.Errorf("%s gives more than %d instances", argument.Name, MaxInstances)
	}
	return instances, nil
}

// HasNoInstance reports whether the files show a block's count to be 0, or its for_each to be empty.
func HasNoInstance(scope *Scope, block *syntax.Block) bool {
	instances, err := Instances(scope, block)
	return err == nil && len(instances) == 0
}

func whyUnknown(scope *Scope, argument *syntax.Attribute) error {
	if scope.Value(&argument.Value).IsWhollyKnown() {
		return fmt.Errorf("%s has a value of the wrong type", argument.Name)
	}
	for _, traversal := range argument.Value.Node().Variables() {
		name := Step(traversal, 1)
		if name != "" && !scope.value(&hclsyntax.ScopeTraversalExpr{Traversal: traversal}).IsWhollyKnown() {
			return fmt.Errorf("%s depends on %s.%s, which the files alone do not give",
				argument.Name, traversal.RootName(), name)
		}
	}
	return fmt.Errorf("the files alone do not give the instances of %s", argument.Name)
}

func counted(scope *Scope, count *syntax.Expr) ([]Instance, bool) {
	digits, _ := scope.String(count)
	n, err := strconv.Atoi(digits)
	var instances []Instance
	for i := range min(n, MaxInstances+1) {
		instances = append(instances, Instance{Key: cty.NumberIntVal(int64(i))})
	}
	return instances, err == nil && n >= 0
}

func keyed(collection cty.Value) ([]Instance, bool) {
	if !isMapOrSet(collection) {
		return nil, false
	}
	var instances []Instance
	for elements := collection.ElementIterator(); len(instances) <= MaxInstances && elements.Next(); {
		key, value := elements.Element()
		if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
			return nil, false
		}
		instances = append(instances, Instance{Key: key, Value: value, OfSet: collection.Type().IsSetType()})
	}
	return instances, true
}

// Counted reports whether the instance comes from count.
func (i Instance) Counted() bool { return i.Key.Type() == cty.Number }

// Bind returns the scope with each or count as the instance sees it.
func (i Instance) Bind(scope *Scope) *Scope {
	switch {
	case i.Key == cty.NilVal:
		return scope
	case i.Counted():
		return scope.With("count", cty.ObjectVal(map[string]cty.Value{"index": i.Key}))
	}
	return scope.With("each", cty.ObjectVal(map[string]cty.Value{"key": i.Key, "value": i.Value}))
}

// Word returns the key of a repeated instance as a template shows it.
func (i Instance) Word() string {
	if i.Counted() {
		return i.Code()
	}
	return i.Key.AsString()
}

// Code returns the key of a repeated instance as a literal.
func (i Instance) Code() string { return string(hclwrite.TokensForValue(i.Key).Bytes()) }

var notInIdentifier = regexp.MustCompile(`[^\p{Ll}\p{Lu}\p{Lo}0-9_-]+`)

// Identifier returns a valid name for one instance: the stem, if any, and the key less what a name may not have.
func Identifier(stem, key string) string {
	word := strings.Trim(notInIdentifier.ReplaceAllString(key, "_"), "_")
	if !hclsyntax.ValidIdentifier("_" + word) {
		word = ""
	}
	switch {
	case stem != "":
		return stem + "_" + word
	case hclsyntax.ValidIdentifier(word):
		return word
	}
	return "key_" + word
}
