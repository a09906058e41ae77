package syntax

import "github.com/tfwire/tfwire/internal/text"

// CopyFor returns a copy of a document without a fault, for another file with the same content.
func (d *Document) CopyFor(file *text.File) *Document {
	move := func(r text.Range) text.Range { return file.Range(r.Start, r.End) }
	return &Document{File: file, Dialect: d.Dialect, Body: d.copyWith(true, move)}
}

// copyWith copies a body with other ranges. Only a copy at the same offsets can share the trees of its expressions.
func (b *Body) copyWith(shareTrees bool, move func(text.Range) text.Range) Body {
	moved := func(r text.Range) text.Range {
		if r.IsZero() {
			return r
		}
		return move(r)
	}
	body := Body{Attributes: pointers[Attribute](len(b.Attributes)), Blocks: pointers[Block](len(b.Blocks))}
	for i, from := range b.Attributes {
		to := body.Attributes[i]
		to.Name, to.NameRange, to.Value.Range = from.Name, moved(from.NameRange), moved(from.Value.Range)
		if shareTrees {
			to.Value.json, to.Value.original = from.Value.json, &from.Value
		}
	}
	for i, from := range b.Blocks {
		to := body.Blocks[i]
		*to = Block{
			Type: from.Type, Header: moved(from.Header), Braces: moved(from.Braces), Property: moved(from.Property),
			Dialect: from.Dialect, Body: from.copyWith(shareTrees, move),
		}
		for _, label := range from.Labels {
			to.Labels = append(to.Labels, Label{Value: label.Value, Range: moved(label.Range)})
		}
	}
	return body
}

// pointers returns pointers to new values, which are allocated together.
func pointers[T any](count int) []*T {
	if count == 0 {
		return nil
	}
	values, each := make([]T, count), make([]*T, count)
	for i := range values {
		each[i] = &values[i]
	}
	return each
}
