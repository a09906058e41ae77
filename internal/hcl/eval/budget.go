package eval

import (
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

// An Account holds what has been spent. The zero Account is ready for use.
type Account struct {
	spent int
}

type budget struct {
	*Account
	// largest is the size of the largest value so far: the most that one step of a loop's body can copy.
	largest int
}

func (b *budget) exhausted() bool { return b.spent > Budget }

func (b *budget) spend(cost int) bool {
	if !b.exhausted() {
		b.spent += cost
	}
	return !b.exhausted()
}

// admit pays for a value, and reports whether it is small enough to keep.
func (b *budget) admit(value cty.Value) bool {
	size := sizeOf(value, MaxValueSize)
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

func (b *budget) loopMeter() function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		collection := args[0]
		if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
			return collection
		}
		bodySize, _ := args[1].AsBigFloat().Int64()
		if !b.admit(collection) || !b.spend(product(collection.LengthInt(), int(bodySize), nodeCost+b.largest)) {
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
