package syntax

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/text"
)

// Nested returns the blocks of a type that only a provider's schema knows. JSON writes those like an argument.
// A dynamic block counts once, as its content.
func (b *Body) Nested(blockType string) []*Block {
	blocks := b.nested(blockType, 0)
	for _, dynamic := range b.nested("dynamic", 1) {
		if dynamic.Label(0) == blockType {
			blocks = append(blocks, dynamic.nested("content", 0)...)
		}
	}
	return blocks
}

func (b *Body) nested(blockType string, labels int) []*Block {
	found := Body{Blocks: slices.Collect(b.BlocksOf(blockType))}
	for _, attribute := range b.Attributes {
		if attribute.Name == blockType && attribute.Value.IsJSON() {
			found.addJSONBlocks(Block{Type: blockType, Header: attribute.NameRange, Property: attribute.Range(), Dialect: JSON}, labels, &attribute.Value)
		}
	}
	return found.Blocks
}

// InComment reports whether a place in a JSON value lies under a "//" key. That is a comment if the
// object is a nested block, which only a provider's schema knows.
func (e *Expr) InComment(place text.Range) bool {
	if !e.IsJSON() || !e.Range.Contains(place) || !bytes.Contains(e.Range.Bytes(), []byte(`"//"`)) {
		return false
	}
	elements, _ := e.Elements()
	items, _ := e.Items()
	return slices.ContainsFunc(elements, func(element *Expr) bool { return element.InComment(place) }) ||
		slices.ContainsFunc(items, func(item Item) bool {
			key, _ := item.Key.String()
			return key == "//" && item.Value.Range.Contains(place) || item.Value.InComment(place)
		})
}
