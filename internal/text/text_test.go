package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func fileOf(content string) *File { return &File{Path: "/a", Bytes: []byte(content)} }

// The text is built piece by piece, so the true position of each piece is known.
func TestPositionsAndLinesOfGeneratedText(t *testing.T) {
	pieces := []string{"a", "\t", "é", "世", "😀", "\xff", "\n", "\r\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		content, lines := []string{"", BOM}[random.IntN(2)], []string{""}
		want := []Position{{1, 1, len(content)}}
		for range random.IntN(12) {
			piece := pieces[random.IntN(len(pieces))]
			if content += piece; strings.HasSuffix(piece, "\n") {
				lines = append(lines, "")
			} else {
				lines[len(lines)-1] += piece
			}
			want = append(want, Position{len(lines), utf8.RuneCountInString(lines[len(lines)-1]) + 1, len(content)})
		}
		file := fileOf(content)
		for _, position := range want {
			if got := file.Position(position.Byte); got != position {
				t.Fatalf("%q: got %v, want %v", content, got, position)
			}
		}
		for i, line := range append(lines, "") {
			if got := file.Line(i + 1).Text(); got != line || file.LineCount() != len(lines) {
				t.Fatalf("%q: line %d of %d is %q", content, i+1, file.LineCount(), got)
			}
		}
	}
}

func TestPositionOutsideTheFileIsItsNearestEnd(t *testing.T) {
	if file := fileOf("ab"); file.Position(-1) != (Position{1, 1, 0}) || file.Position(9) != (Position{1, 3, 2}) {
		t.Error(file.Position(-1), file.Position(9))
	}
}

func TestLineEndIsThatOfTheFirstLine(t *testing.T) {
	for content, want := range map[string]string{"": "\n", "a": "\n", "\n": "\n", "a\r\nb\n": "\r\n", "a\nb\r\n": "\n"} {
		if got := fileOf(content).LineEnd(); got != want {
			t.Errorf("%q: got %q", content, got)
		}
	}
}

func TestContainsNeedsTheSameFile(t *testing.T) {
	a, b := fileOf("0123"), &File{Path: "/b", Bytes: []byte("0123")}
	if r := a.Range(1, 3); !r.Contains(r.Tail()) || r.Contains(a.Range(0, 2)) || r.Contains(b.Range(1, 2)) || r.Contains(Range{}) {
		t.Error("a range holds only what lies within it")
	}
}

func TestWrittenLeadsBackFromGeneratedText(t *testing.T) {
	template := fileOf("<<alias = ${local.x} end>>")
	generated := &File{Path: "/gen", Bytes: []byte("alias = west end"), Origins: []Origin{
		{Start: 0, From: template.Range(2, 10), Verbatim: true},
		{Start: 8, From: template.Range(10, 20)},
		{Start: 12, From: template.Range(20, 24), Verbatim: true},
	}}
	for part, want := range map[string]string{"lias": "lias", "es": "${local.x}", "= west e": "= ${local.x} e", "end": "end"} {
		at := strings.Index(string(generated.Bytes), part)
		if got := generated.Range(at, at+len(part)).Written(); got.File != template || got.Text() != want {
			t.Errorf("%q: got %q, want %q", part, got.Text(), want)
		}
	}
	if plain := template.Range(1, 2); plain.Written() != plain || plain.Generated() {
		t.Error("written text is its own origin")
	}
}
