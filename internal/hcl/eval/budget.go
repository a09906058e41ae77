package eval

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

const (
	// Budget is what the scopes of one account may spend. The unit is about one byte handled.
	Budget = 256 << 20
	// MaxValueSize is the size past which a value is unknown.
	MaxValueSize = 4 << 20

	nodeCost    = 256
	elementSize = 32
)

// An Account counts what evaluation has cost, to bound the time that a file can take. Its zero value is ready.
type Account struct {
	spent int
}

// Spent returns the cost so far.
func (a *Account) Spent() int { return a.spent }

// Measured is a value with its size, which takes a walk through the whole value to find.
type Measured struct {
	Value cty.Value
	Size  int
}

func measure(value cty.Value) Measured { return Measured{value, sizeOf(value, MaxValueSize)} }

type budget struct {
	*Account
	// largest is the size of the largest value so far: the most that one step of a loop's body can copy.
	largest int
}

func (b *budget) exhausted() bool { return b.spent > Budget }

func (b *budget) spend(cost int) bool {
	b.spent = min(b.spent+cost, Budget+1)
	return !b.exhausted()
}

// payFor charges for the size of a value, and reports whether the value may be used.
func (b *budget) payFor(value cty.Value) bool { return b.payForSize(sizeOf(value, MaxValueSize)) }

func (b *budget) payForSize(size int) bool {
	b.largest = max(b.largest, size)
	return b.spend(size) && size <= MaxValueSize
}

// sizeOf stops counting past the limit, since a value that shares its parts can be vast.
func sizeOf(value cty.Value, limit int) int {
	switch {
	case !value.IsKnown() || value.IsNull():
		return elementSize
	case syntax.HugeNumber(value):
		return limit + 1
	case value.Type() == cty.String:
		return len(value.AsString()) + 1
	case !value.CanIterateElements():
		return elementSize
	}
	size := elementSize
	for elements := value.ElementIterator(); size <= limit && elements.Next(); {
		_, element := elements.Element()
		size += elementSize + sizeOf(element, limit-size)
	}
	return size
}

// loopMeter returns the function that syntax.LoopMeter names.
func (b *budget) loopMeter() function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		collection := args[0]
		if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
			return collection
		}
		bodySize, _ := args[1].AsBigFloat().Int64()
		if !b.payFor(collection) || !b.spend(product(collection.LengthInt(), int(bodySize), nodeCost+b.largest)) {
			return cty.DynamicVal
		}
		return collection
	})
}

// product multiplies sizes without overflow: past the budget, the exact figure does not matter.
func product(sizes ...int) int {
	total := int64(1)
	for _, size := range sizes {
		total = min(total*int64(size), Budget+1)
	}
	return int(total)
}

var (
	hugeWidth = regexp.MustCompile(`%[-+#0 ]*[0-9]*\.?[0-9]{5}`)
	// hugeExponent matches a whole number, not the end of an identifier such as 3f9c41e52807, nor a quoted word.
	hugeExponent = regexp.MustCompile(`(^|[\s\[{,:])[-+]?[0-9._]+[eEpP][-+]?[0-9]{4,}\s*($|[\s\]},:])`)
	yamlAlias    = regexp.MustCompile(`(^|[\s\[{,:])\*\w`)
)

// callCost returns the most that a call can cost, going by its arguments.
func callCost(name string, args []cty.Value) int {
	const unaffordable = Budget + 1
	sizes, total := make([]int, len(args)), 0
	for i, arg := range args {
		sizes[i] = sizeOf(arg, MaxValueSize)
		total += sizes[i]
	}
	if len(args) == 0 || total > MaxValueSize {
		return total * elementSize
	}
	first, _ := AsString(args[0])
	switch name {
	case "format", "formatlist":
		if hugeWidth.MatchString(first) {
			return unaffordable
		}
		return product(sizes[0], total)
	case "indent":
		spaces, _ := strings.CutSuffix(first, ".0")
		if len(spaces) > 3 {
			return unaffordable
		}
		return product(total, 1000)
	case "join", "replace", "setproduct", "regex", "regexall":
		return product(sizes...)
	case "distinct", "setintersection", "setsubtract", "setunion", "toset":
		return product(total, total/elementSize+1)
	case "tonumber", "jsondecode", "yamldecode":
		if hugeExponent.MatchString(first) || !shallow(first) {
			return unaffordable
		}
		if name == "yamldecode" {
			// Each alias may double the document.
			return product(total*elementSize, 1<<min(len(yamlAlias.FindAllStringIndex(first, -1)), 30))
		}
	}
	return total * elementSize
}

// shallow reports whether a JSON or YAML document is surely within the nesting limit.
func shallow(document string) bool {
	depth, indicators := 0, 0
	for _, c := range []byte(document) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if indicators++; c != '-' && c != '?' && c != ' ' {
			indicators = 0
		}
		if depth > syntax.MaxNesting || indicators > 2*syntax.MaxNesting {
			return false
		}
	}
	return true
}
