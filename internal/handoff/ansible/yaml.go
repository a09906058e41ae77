package ansible

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// maxYAMLSize is far above any inventory or requirements file. A larger file is not parsed.
const maxYAMLSize = 1 << 20

// A document is a mapping in a YAML file: all of it, or one play. Its aliases are never expanded.
type document struct {
	file    *text.File
	mapping *yaml.Node
}

// A pair is one item of a mapping.
type pair struct{ key, value *yaml.Node }

// parseYAML returns nil for a file that is broken, past a limit or anything but one mapping.
func parseYAML(file *text.File) *document {
	if node := parseNode(file); node != nil && node.Kind == yaml.MappingNode {
		return &document{file, node}
	}
	return nil
}

// parseNode returns nil for a file that is broken, past a limit or anything but one value.
func parseNode(file *text.File) *yaml.Node {
	if len(file.Bytes) > maxYAMLSize || !utf8.Valid(file.Bytes) || hasRareLineEnd(file) {
		return nil
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(file.Bytes, []byte(text.BOM))))
	if decoder.Decode(&first) != nil || !errors.Is(decoder.Decode(&second), io.EOF) {
		return nil
	}
	if len(first.Content) != 1 || deeperThan(first.Content[0], syntax.MaxNesting) {
		return nil
	}
	return first.Content[0]
}

// hasRareLineEnd reports whether the parser would count lines otherwise than the rest of tfwire.
func hasRareLineEnd(file *text.File) bool {
	hasLoneCR := bytes.Count(file.Bytes, []byte("\r")) != bytes.Count(file.Bytes, []byte("\r\n"))
	return hasLoneCR || bytes.ContainsAny(file.Bytes, "\u0085\u2028\u2029")
}

func deeperThan(node *yaml.Node, limit int) bool {
	tooDeep := func(inner *yaml.Node) bool { return deeperThan(inner, limit-1) }
	return limit < 0 || slices.ContainsFunc(node.Content, tooDeep)
}

func (d *document) pairs() []pair {
	var pairs []pair
	for both := range slices.Chunk(d.mapping.Content, 2) {
		pairs = append(pairs, pair{both[0], both[1]})
	}
	return pairs
}

// get returns the last item with a key, as Ansible does.
func (d *document) get(key string) (pair, bool) {
	for _, p := range slices.Backward(d.pairs()) {
		if p.key.Kind == yaml.ScalarNode && p.key.Value == key {
			return p, true
		}
	}
	return pair{}, false
}

// start returns the offset of a node. The parser counts in characters.
func (d *document) start(node *yaml.Node) int {
	line := d.file.Line(node.Line)
	at := line.Start
	for column := 1; column < node.Column && at < line.End; column++ {
		_, size := utf8.DecodeRune(d.file.Bytes[at:line.End])
		at += size
	}
	return at
}

// rangeOf returns the range of a scalar with its quotes, or the rest of its first line if it is not written plainly.
func (d *document) rangeOf(node *yaml.Node) (_ text.Range, exact bool) {
	rest := d.file.Range(d.start(node), d.file.Line(node.Line).End)
	for _, quote := range []string{"", `"`, "'"} {
		written := quote + node.Value + quote
		if node.Kind == yaml.ScalarNode && written != "" && bytes.HasPrefix(rest.Bytes(), []byte(written)) {
			return d.file.Range(rest.Start, rest.Start+len(written)), true
		}
	}
	return rest, false
}
