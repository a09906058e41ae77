package report

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("abcdefghi ", 500)
	for name, test := range map[string]struct{ content, part, line, marks string }{
		"tabs":          {"\ta\t= X\r\n", "X", "    a    = X", "           ^"},
		"wide":          {"世界 e\u0301 世", " 世", "世界 e\u0301 世", "      ^^^"},
		"mark":          {text.BOM + "X = 1", "X", "X = 1", "^"},
		"control":       {"\x1b X", "X", `\x1b X`, "     ^"},
		"several lines": {"a = {\n}\n", "{\n}", "a = {", "    ^"},
		"open password": {`password = "a\"$b`, "=", `password = "********`, spaces(9) + "^"},
		"variable":      {`token = "${var.t}"`, "=", `token = "${var.t}"`, spaces(6) + "^"},
		"line end":      {"a =\n", "\n", "a =", "   ^"},
		"clipped right": {"X " + long, "X", "X abcdefghi abcdefghi abcdefg…", "^"},
		"clipped left":  {long + "X", "X", "…" + long[len(long)-28:] + "X", spaces(29) + "^"},
		"clipped twice": {long + "XY " + long, "XY", "…efghi abcdefghi XY abcdefghi…", spaces(17) + "^^"},
		"long range":    {"a = " + long, long, "a = abcdefghi abcdefghi abcde…", spaces(4) + strings.Repeat("^", 26)},
	} {
		got := newExcerpt(at(fileOf("a.tf", test.content), test.part), finding.Mask{}, 30)
		if marks := spaces(got.indent) + strings.Repeat("^", got.width); got.line != test.line || marks != test.marks {
			t.Errorf("%s:\n%s\n%s", name, got.line, marks)
		}
	}
}

func TestAnyRangeOfAnyTextFitsTheWidthAndHidesItsSecret(t *testing.T) {
	const secret = "§§§§§§"
	pieces := []string{"a", "word ", "\t", "世", "e\u0301", "\xff", "\x1b", "\n", "\r\n", "##[", strings.Repeat("x", 50)}
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (s string) {
		for range random.IntN(25) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 3000 {
		file := fileOf("a.tf", []string{"", text.BOM}[random.IntN(2)]+some()+secret+some())
		start := random.IntN(len(file.Bytes) + 1)
		r := everywhere(file.Range(start, start+random.IntN(len(file.Bytes)-start+1)), strings.Repeat("some words ", random.IntN(12)))
		conceal(r, at(file, secret))
		got := render(t, r, Text, Style{Width: 50})
		for line := range strings.SplitSeq(got, "\n") {
			if isCode := strings.HasPrefix(line, spaces(7)); displayWidth(line) > 50 && !isCode || strings.Contains(line, "§") {
				t.Fatalf("%q:\n%s", file.Bytes, got)
			}
		}
	}
}
