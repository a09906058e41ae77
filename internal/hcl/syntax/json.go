package syntax

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/tfwire/tfwire/internal/text"
)

// jsonBlocks says which keys of a body are blocks, and with how many labels: JSON does not show it.
// The body of a file is "".
var jsonBlocks = map[string]map[string]int{
	"": {
		"terraform": 0, "required_providers": 0, "locals": 0, "import": 0, "moved": 0, "removed": 0, "variables": 0,
		"provider": 1, "mock_provider": 1, "module": 1, "variable": 1, "output": 1, "check": 1, "run": 1,
		"generate": 1, "include": 1, "resource": 2, "data": 2, "ephemeral": 2, "action": 2,
	},
	"terraform": {"required_providers": 0, "cloud": 0, "backend": 1, "provider_meta": 1},
	"resource":  {"lifecycle": 0, "connection": 0, "provisioner": 1},
	"provider":  {"lifecycle": 0, "locals": 0},
	"module":    {"lifecycle": 0},
	"check":     {"data": 2},
	"run":       {"module": 0},
}

func parseJSON(file *text.File) (Body, *Fault) {
	if bytes.HasPrefix(file.Bytes, []byte(text.BOM)) {
		return Body{}, faultAtStart(file, "the JSON file starts with a byte order mark",
			"Save it as UTF-8 without one.")
	}
	if fault := measureJSON(file); fault != nil {
		return Body{}, fault
	}
	parsed, diags := json.ParseExpression(file.Bytes, "")
	if diags.HasErrors() {
		return Body{}, explain(file, diags)
	}
	var body Body
	whole := jsonExpr(file, parsed)
	objects, isList := whole.Elements()
	if !isList {
		objects = []*Expr{whole}
	}
	for _, object := range objects {
		items, ok := object.Items()
		if !ok {
			return Body{}, &Fault{Range: object.Range.Head(), Message: "the file must hold a JSON object"}
		}
		if i := slices.IndexFunc(items, isProviderWithoutLabel); i >= 0 {
			return Body{}, &Fault{Range: items[i].Range(), Message: "provider must hold an object with the provider's local name as a key"}
		}
		body.addJSON("", items)
	}
	return body, nil
}

func isProviderWithoutLabel(item Item) bool {
	if name, _ := item.Key.String(); name != "provider" {
		return false
	}
	labels, _ := item.Value.Items()
	elements, _ := item.Value.Elements()
	return len(labels)+len(elements) == 0
}

// ParseJSONValue returns the whole of a JSON file that is known to parse.
func ParseJSONValue(file *text.File) *Expr {
	parsed, _ := json.ParseExpression(file.Bytes, "")
	return jsonExpr(file, parsed)
}

func jsonExpr(file *text.File, parsed hcl.Expression) *Expr {
	return &Expr{Range: rangeIn(file, parsed.Range()), json: parsed}
}

func (b *Body) addJSON(bodyType string, items []Item) {
	for _, item := range items {
		name, _ := item.Key.String()
		if labels, isBlock := jsonBlocks[bodyType][name]; isBlock {
			block := Block{Type: name, Header: item.Key.Range, Property: item.Range(), Dialect: JSON}
			b.addJSONBlocks(block, labels, item.Value)
		} else if name != "//" {
			b.Attributes = append(b.Attributes, &Attribute{
				Name: name, NameRange: item.Key.Range, Value: Expr{Range: item.Value.Range, json: item.Value.json},
			})
		}
	}
}

// addJSONBlocks descends through one object for each label. An array at any level gives several blocks.
func (b *Body) addJSONBlocks(block Block, labels int, value *Expr) {
	if elements, ok := value.Elements(); ok {
		for _, element := range elements {
			if len(block.Labels) == labels && len(elements) > 1 {
				block.Header = element.Range.File.Range(element.Range.Start, element.Range.Start+1)
			}
			b.addJSONBlocks(block, labels, element)
		}
		return
	}
	items, ok := value.Items()
	if !ok {
		return
	}
	if len(block.Labels) == labels {
		block.Braces = value.Range
		block.addJSON(block.Type, items)
		b.Blocks = append(b.Blocks, &block)
		return
	}
	for _, item := range items {
		label, _ := item.Key.String()
		inner := block
		inner.Header = item.Key.Range
		inner.Labels = append(slices.Clip(block.Labels), Label{Value: label, Range: item.Key.Range})
		b.addJSONBlocks(inner, labels, item.Value)
	}
}

// Nested returns the blocks of a type that only a provider's schema knows. JSON writes those like an argument.
// A dynamic block counts once, as its content.
func (b *Body) Nested(blockType string) []*Block {
	blocks := b.BlocksWithLabels(blockType, 0)
	for _, dynamic := range b.BlocksWithLabels("dynamic", 1) {
		if dynamic.Label(0) == blockType {
			blocks = append(blocks, dynamic.BlocksWithLabels("content", 0)...)
		}
	}
	return blocks
}

// BlocksWithLabels returns the blocks of a type that the parser does not know. JSON needs the number of their labels
// to tell a label from an argument.
func (b *Body) BlocksWithLabels(blockType string, labels int) []*Block {
	found := Body{Blocks: slices.Collect(b.BlocksOf(blockType))}
	for _, attribute := range b.Attributes {
		if attribute.Name == blockType && attribute.Value.IsJSON() {
			block := Block{Type: blockType, Header: attribute.NameRange, Property: attribute.Range(), Dialect: JSON}
			found.addJSONBlocks(block, labels, &attribute.Value)
		}
	}
	return found.Blocks
}

// InComment reports whether a range in a JSON value lies under a "//" key. That is a comment if the
// object is a nested block, which only a provider's schema knows.
func (e *Expr) InComment(r text.Range) bool {
	if !e.IsJSON() || !e.Range.Contains(r) || !bytes.Contains(e.Range.Bytes(), []byte(`"//"`)) {
		return false
	}
	elements, _ := e.Elements()
	items, _ := e.Items()
	return slices.ContainsFunc(elements, func(element *Expr) bool { return element.InComment(r) }) ||
		slices.ContainsFunc(items, func(item Item) bool {
			key, _ := item.Key.String()
			return key == "//" && item.Value.Range.Contains(r) || item.Value.InComment(r)
		})
}
