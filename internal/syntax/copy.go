package syntax

import "github.com/tfwire/tfwire/internal/text"

// CopyFor returns a sound document as that of another file with the same content.
func (d *Document) CopyFor(file *text.File) *Document {
	return &Document{File: file, Dialect: d.Dialect, Body: d.copyFor(file)}
}

func (b *Body) copyFor(file *text.File) Body {
	moved := func(r text.Range) text.Range {
		if !r.IsZero() {
			r.File = file
		}
		return r
	}
	body := Body{Attributes: pointers[Attribute](len(b.Attributes)), Blocks: pointers[Block](len(b.Blocks))}
	for i, from := range b.Attributes {
		to := body.Attributes[i]
		to.Name, to.NameRange = from.Name, moved(from.NameRange)
		to.Value.Range, to.Value.json, to.Value.original = moved(from.Value.Range), from.Value.json, &from.Value
	}
	for i, from := range b.Blocks {
		to := body.Blocks[i]
		*to = Block{
			Type: from.Type, Header: moved(from.Header), Braces: moved(from.Braces), Property: moved(from.Property),
			Dialect: from.Dialect, Body: from.copyFor(file),
		}
		for _, label := range from.Labels {
			to.Labels = append(to.Labels, Label{Value: label.Value, Range: moved(label.Range)})
		}
	}
	return body
}

// pointers returns new values that take one allocation together.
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
