package ansible

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A List is the collections of a requirements file.
type List struct {
	Key text.Range

	doc   *document
	items *yaml.Node
}

// ParseList returns nil for a file that has no such list.
func ParseList(file *text.File) *List {
	doc := parseYAML(file)
	if doc == nil {
		return nil
	}
	p, found := doc.get("collections")
	if !found || p.value.Kind != yaml.SequenceNode && p.value.ShortTag() != "!!null" {
		return nil
	}
	key, _ := doc.place(p.key)
	return &List{Key: key, doc: doc, items: p.value}
}

// Serves reports whether the list is plainly that of the project which has the inventory.
func (l *List) Serves(inventory Found) bool {
	dir := filepath.Dir(l.Key.File.Path)
	for _, usual := range []string{"collections", "ansible"} {
		if filepath.Base(dir) == usual {
			dir = filepath.Dir(dir)
		}
	}
	return vfs.Within(dir, inventory.At)
}

// Addition returns the edit that makes the Collection the list's first item, in the style of the others.
func (l *List) Addition() (text.Edit, bool) {
	file, start := l.Key.File, l.doc.start(l.items)
	item := "name: " + Collection
	if len(l.items.Content) > 0 && l.items.Content[0].Kind == yaml.ScalarNode {
		item = Collection
	}
	var addition text.Edit
	if l.items.Style&yaml.FlowStyle != 0 && start < len(file.Bytes) {
		addition = text.Replace(file.Range(start+1, start+1), Collection)
		if len(l.items.Content) > 0 {
			addition.Text += ", "
		}
	} else {
		indent := 2
		if len(l.items.Content) > 0 {
			indent = l.items.Column - 1
		}
		keyLine := file.Line(l.Key.StartPosition().Line)
		addition = text.Replace(keyLine.Tail(), file.LineEnd()+strings.Repeat(" ", indent)+"- "+item)
	}
	// YAML has many spellings of a list, so the result is read back.
	after := ParseList(&text.File{Bytes: text.Change{Before: file, Edits: []text.Edit{addition}}.After()})
	return addition, after != nil && len(after.items.Content) == len(l.items.Content)+1
}
