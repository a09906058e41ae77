// Package syntax reads HCL, native or JSON, into one small tree of blocks and attributes.
// Most expressions are kept as ranges and parsed again on demand: few are ever looked at,
// and their trees would take most of a run's memory.
package syntax

import (
	"iter"
	"strings"

	"github.com/tfwire/tfwire/internal/text"
)

// A Dialect is one of HCL's two notations.
type Dialect int

// The dialects.
const (
	Native Dialect = iota
	JSON
)

// DialectOf returns the notation that a file's name stands for.
func DialectOf(name string) Dialect {
	if strings.HasSuffix(name, ".json") {
		return JSON
	}
	return Native
}

// A Document is a parsed file. If Fault is set, Body is empty.
type Document struct {
	File    *text.File
	Dialect Dialect
	Body
	Fault *Fault
}

// A Fault says why a file cannot be read.
type Fault struct {
	Range           text.Range
	Message, Detail string
	// Legacy is set when the file is valid in the language of Terraform 0.11.
	Legacy bool
}

// A Body holds attributes and blocks, each in the order of the file.
type Body struct {
	// Attributes may repeat a name. The engines refuse that.
	Attributes []*Attribute
	Blocks     []*Block
}

// An Attribute is "name = value".
type Attribute struct {
	Name      string
	NameRange text.Range
	Value     Expr
}

// Range returns the whole attribute.
func (a *Attribute) Range() text.Range { return a.NameRange.To(a.Value.Range) }

// A Block is a type, labels and a body.
type Block struct {
	Type   string
	Labels []Label
	// Header covers the type and the labels; in JSON, the innermost key.
	Header text.Range
	// Braces covers the body with both of its braces.
	Braces text.Range
	// Property is set in JSON: the key of the block's type with its value, which may hold several blocks.
	Property text.Range
	Dialect  Dialect
	Body
}

// A Label is a block's label. Its range includes any quotes.
type Label struct {
	Value string
	Range text.Range
}

// Range returns the whole block.
func (b *Block) Range() text.Range { return b.Header.To(b.Braces) }

// Label returns a label's value, or "" if the block lacks it.
func (b *Block) Label(index int) string {
	if index >= len(b.Labels) {
		return ""
	}
	return b.Labels[index].Value
}

// Attribute returns the first attribute of that name, or nil.
func (b *Body) Attribute(name string) *Attribute {
	for _, attribute := range b.Attributes {
		if attribute.Name == name {
			return attribute
		}
	}
	return nil
}

// Block returns the first block of that type, or nil.
func (b *Body) Block(blockType string) *Block {
	for block := range b.BlocksOf(blockType) {
		return block
	}
	return nil
}

// BlocksOf yields the blocks of one type.
func (b *Body) BlocksOf(blockType string) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, block := range b.Blocks {
			if block.Type == blockType && !yield(block) {
				return
			}
		}
	}
}

// AllAttributes yields the attributes of the body and of all blocks in it.
func (b *Body) AllAttributes() iter.Seq[*Attribute] {
	return func(yield func(*Attribute) bool) { b.visit(yield) }
}

func (b *Body) visit(yield func(*Attribute) bool) bool {
	for _, attribute := range b.Attributes {
		if !yield(attribute) {
			return false
		}
	}
	for _, block := range b.Blocks {
		if !block.visit(yield) {
			return false
		}
	}
	return true
}
