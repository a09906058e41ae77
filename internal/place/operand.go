package place

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
)

// A spelling is a value as text, with a digest in the place of each part that is not known.
// Two expressions have the same spelling if they are the same once locals and module arguments are followed.
type spelling string

// A digest starts with one of these. The second says that the part differs from one instance of a block to the next.
const (
	unknownMark = "\x00"
	varyingMark = "\x00\x01"
)

// varying stands for a value that may be another each time.
const varying = spelling(varyingMark)

func (s spelling) known() bool  { return !strings.Contains(string(s), unknownMark) }
func (s spelling) varies() bool { return strings.Contains(string(s), varyingMark) }

// digest returns a short spelling that stands for this one.
func (s spelling) digest() spelling { return combine("", s) }

// combine returns the spelling of an unknown value that an operation makes from others.
func combine(operation string, parts ...spelling) spelling {
	mark := unknownMark
	if slices.ContainsFunc(parts, spelling.varies) {
		mark = varyingMark
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", operation, parts))
	return spelling(fmt.Sprintf("%s%x;", mark, sum[:12]))
}

// An operand is what is known of the value of an expression. The zero operand is null.
type operand struct {
	spelling spelling
	// items holds the elements of an object or a list, if its keys are known. Those of a list are under "0", "1" and so on.
	items map[string]operand
	// known is what the files alone give, and assumed what they give if no one sets the root's variables otherwise.
	known, assumed cty.Value
}

func opaque(s spelling) operand {
	return operand{spelling: s, known: cty.DynamicVal, assumed: cty.DynamicVal}
}

// constant returns the operand for a value that is wholly known.
func constant(value cty.Value) operand {
	word, _ := eval.AsString(value)
	o := operand{spelling: spelling(strings.ReplaceAll(word, unknownMark, ""))}
	if !value.IsNull() && value.CanIterateElements() {
		items := map[string]operand{}
		for key, element := range value.Elements() {
			name, _ := eval.AsString(key)
			if value.Type().IsSetType() {
				name = strconv.Itoa(len(items))
			}
			items[name] = constant(element)
		}
		o = collection(items)
	}
	o.known, o.assumed = value, value
	return o
}

// collection returns an operand with those items, and no value.
func collection(items map[string]operand) operand {
	var parts []spelling
	for _, key := range slices.Sorted(maps.Keys(items)) {
		parts = append(parts, spelling(key), items[key].spelling)
	}
	o := opaque(combine("collection", parts...))
	o.items = items
	return o
}

// object is collection with the values of the items.
func object(items map[string]operand) operand {
	known, assumed := map[string]cty.Value{}, map[string]cty.Value{}
	for key, item := range items {
		known[key], assumed[key] = orNull(item.known), orNull(item.assumed)
	}
	o := collection(items)
	o.known, o.assumed = cty.ObjectVal(known), cty.ObjectVal(assumed)
	return o
}

func orNull(value cty.Value) cty.Value {
	if value.Type() == cty.NilType {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value
}

// step returns an attribute or an element.
func (o operand) step(key string) operand {
	if o.items != nil || o.spelling == "" {
		return o.items[key]
	}
	return opaque(combine("index", o.spelling, spelling(key)))
}

// last returns the last element of a list, and anything else as it is.
func (o operand) last() operand {
	if element, isList := o.items[strconv.Itoa(len(o.items)-1)]; isList {
		return element
	}
	return o
}

func (o operand) assumedText() string {
	word, _ := eval.AsString(orNull(o.assumed))
	return word
}

func (o operand) follow(path []string) operand {
	for _, key := range path {
		o = o.step(key)
	}
	return o
}
