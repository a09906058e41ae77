package syntax

import "slices"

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
