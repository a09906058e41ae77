package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/text"
)

func fileOf(content string) *text.File { return &text.File{Path: "/main.tf", Bytes: []byte(content)} }

// outline writes a body on one line, from its ranges.
func outline(body Body) string {
	var parts []string
	for _, a := range body.Attributes {
		parts = append(parts, a.NameRange.Text()+"="+a.Value.Range.Text())
	}
	for _, b := range body.Blocks {
		words := []string{b.Type}
		for _, label := range b.Labels {
			words = append(words, label.Value)
		}
		parts = append(parts, fmt.Sprintf("%s{%s}", strings.Join(words, "."), outline(b.Body)))
	}
	return strings.Join(parts, " ")
}

var samples = []struct {
	dialect       Dialect
	content, want string
}{
	{Native, "provider \"aws\" {\n  z = (1)\n  a = <<E\n}\nE\n  b { c = \"}\" }\n}\nlocals {}\n", "provider.aws{z=(1) a=<<E\n}\nE b{c=\"}\"}} locals{}"},
	{Native, text.BOM + "a = [\r\n1] /* {\r\n */\r\nb \"$${\" {}\r\n", "a=[\r\n1] b.${{}"},
	{Native, "terraform {\n  required_providers {\n    a = 1\n    a = 2\n  }\n}\n", "terraform{required_providers{a=1 a=2}}"},
	{Native, "locals {\n  a = 1\n  a = 2\n}\n", "Attribute redefined"},
	{Native, "a = 1\rb = 2\r", "CR alone"},
	{Native, "a = \"caf\xe9\"\n", "not valid UTF-8"},
	{Native, "a = " + strings.Repeat("[", MaxNesting) + strings.Repeat("]", MaxNesting), "a=[[["},
	{Native, "a = " + strings.Repeat("[", MaxNesting+1), "limit of 500 levels"},
	{Native, "a = [" + strings.Repeat("-1, !b ? c : d, ", MaxNesting) + "]", "a=[-1"},
	{Native, "a = \"" + strings.Repeat("(", MaxNesting+1) + "\" # " + strings.Repeat("(", MaxNesting+1), `a="(((`},
	{JSON, `{"//": "a note", "provider": {"aws": [{"alias": "a"}, {}]}}`, `provider.aws{"alias"="a"} provider.aws{}`},
	{JSON, `[{"resource": {"t": {"n": {"lifecycle": {}, "tags": {}}}}}]`, `resource.t.n{"tags"={} lifecycle{}}`},
	{JSON, `"text"`, "must hold a JSON object"},
	{JSON, text.BOM + `{}`, "byte order mark"},
}

func TestParse(t *testing.T) {
	for _, sample := range samples {
		doc := Parse(fileOf(sample.content), sample.dialect)
		got := outline(doc.Body)
		if doc.Fault != nil {
			got = doc.Fault.Message
		}
		if !strings.Contains(got, sample.want) {
			t.Errorf("%.60q: got %.100q, want %q", sample.content, got, sample.want)
		}
	}
}

func TestACopyPointsIntoItsOwnFile(t *testing.T) {
	const content = "module \"m\" {\n  providers = { aws = aws.west }\n}\n"
	other := fileOf(content)
	block := Parse(fileOf(content), Native).CopyFor(other).Block("module")
	items, _ := block.Attribute("providers").Value.Items()
	for _, r := range []text.Range{block.Header, block.Braces, block.Labels[0].Range, items[0].Value.Range} {
		if r.File != other {
			t.Errorf("%q lies in the original", r.Text())
		}
	}
}

func TestALoopDoesNotRunWithoutABudget(t *testing.T) {
	if value, known := ParseExpression(fileOf("[for a in [1, 2] : a]")).Constant(); known {
		t.Errorf("got %#v", value)
	}
}

// FuzzParse holds the scanner against the library: where the scanner cuts a sound file, each piece must parse as it did in the whole.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.content, sample.dialect == JSON)
	}
	f.Fuzz(func(t *testing.T, content string, isJSON bool) {
		dialect, file := Native, fileOf(content)
		if isJSON {
			dialect = JSON
		}
		doc := Parse(file, dialect)
		if doc.Fault != nil {
			if strings.Contains(doc.Fault.Message, "gave up") || doc.Fault.Range.End > len(content) {
				t.Fatal(doc.Fault.Message)
			}
			return
		}
		for attribute := range doc.AllAttributes() {
			attribute.Value.Code().Constant()
			CountNodes(attribute.Value.Node())
		}
		if pieces, fault := parseNative(file, 0); !isJSON && (fault != nil || outline(pieces) != outline(doc.Body)) {
			t.Fatalf("whole: %q; in pieces: %q, %v", outline(doc.Body), outline(pieces), fault)
		}
	})
}
