package shell

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// script turns each § into a hole.
func script(written string) eval.Text {
	text := eval.Text{Value: strings.ReplaceAll(written, "§", eval.Hole)}
	for range strings.Count(text.Value, eval.Hole) {
		text.Holes = append(text.Holes, new(syntax.Expr))
	}
	return text
}

func spell(commands []*Command) string {
	var all []string
	for _, command := range commands {
		var parts []string
		for _, word := range command.Words {
			parts = append(parts, word.Value)
		}
		for _, redirect := range command.Redirects {
			parts = append(parts, redirect.Descriptor+[]string{Write: ">", Append: ">>", Read: "<", Here: "<<"}[redirect.Direction]+redirect.Word.Value)
		}
		for _, input := range command.Input {
			parts = append(parts, fmt.Sprintf("from(%s)", input.Name()))
		}
		all = append(all, strings.Join(parts, "|"))
	}
	return strings.ReplaceAll(strings.Join(all, "; "), eval.Hole, "§")
}

var readings = map[string]string{
	`A=1 run -i '§,' "a \"b\" \c" d\ e`:     `run|-i|§,|a "b" \c|d e`,
	"run \\\n  $HOME/x \"$(date)\"":         "date; run|§/x|§",
	"if a; then b > f 2>&1; fi && c 2>>log": "a; b|>f; c|2>>log",
	"{ echo a; echo b; } > out.tf":          "echo|a|>out.tf; echo|b|>out.tf",
	"echo § | /bin/tee x.tf":                "echo|§; /bin/tee|x.tf|from(echo)",
	"cat > f <<EOF\n\\$a $b \"§\"\nEOF\n":   "cat|>f|<<$a § \"§\"\n",
	"cat <<'EOF'\n\\$a $b\nEOF\n":           "cat|<<\\$a $b\n",
	"cat <<EOF\nEOF\n":                      "cat|<<",
	"a\r\nb c\r\n":                          "a; b|c",
	"> f":                                   ">f",
	"echo 'open":                            "",
}

func TestParse(t *testing.T) {
	for written, want := range readings {
		if got := spell(Parse(script(written))); got != want {
			t.Errorf("%q reads as %q, want %q", written, got, want)
		}
	}
}

func TestHolesKeepTheirExpressions(t *testing.T) {
	text := script(`A=§ run "$(echo §)" x§'§'`)
	words := Parse(text)[1].Words
	if words[1].Holes[0] != nil || words[2].Holes[0] != text.Holes[2] || words[2].Holes[1] != text.Holes[3] {
		t.Errorf("the holes are mixed up: %+v", words)
	}
}

func TestLimits(t *testing.T) {
	deep := strings.Repeat("( ", syntax.MaxNesting+1) + "a" + strings.Repeat(" )", syntax.MaxNesting+1)
	for _, written := range []string{deep, strings.Repeat("a;", MaxSize), strings.Repeat("if ", MaxSize/3)} {
		if commands := Parse(script(written)); commands != nil {
			t.Errorf("%.20q gave %d commands", written, len(commands))
		}
	}
}

func FuzzParse(f *testing.F) {
	for written := range readings {
		f.Add(written)
	}
	f.Fuzz(func(t *testing.T, written string) {
		text := script(written)
		for _, command := range Parse(text) {
			for _, word := range command.Words {
				if strings.Count(word.Value, eval.Hole) != len(word.Holes) {
					t.Errorf("malformed word %+v", word)
				}
			}
		}
	})
}
