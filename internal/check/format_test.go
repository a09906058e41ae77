package check_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func formatted(code string) string { return string(hclwrite.Format([]byte(code))) }

// commented puts a comment after each line that can take one.
func commented(code string) string {
	var b strings.Builder
	tokens, _ := hclsyntax.LexConfig([]byte(code), "", hcl.InitialPos)
	at := 0
	for i, token := range tokens {
		if end := token.Range.Start.Byte; token.Type == hclsyntax.TokenNewline && i > 0 && tokens[i-1].Type != hclsyntax.TokenCHeredoc {
			b.WriteString(code[at:end] + " # kept")
			at = end
		}
	}
	return b.String() + code[at:]
}

func TestFixesKeepCasesFormattedAndSafeOnesKeepComments(t *testing.T) {
	eachCase(t, func(t *testing.T, c cases.Case, _ *checkout) {
		if c.Folder == "syntax" {
			return
		}
		for _, respell := range []func(string) string{formatted, func(code string) string { return formatted(commented(code)) }} {
			before := respelt(c.Files, respell)
			tree := open(t, before, c.Engine)
			tree.Settings.Preset = settings.All
			tree.fix(false)
			if after := tree.tree().Archive(""); strings.Count(string(after), "# kept") < strings.Count(string(before.Archive("")), "# kept") {
				t.Errorf("a safe fix dropped a comment:\n%s", after)
			}
			if left := tree.fix(true).After.Findings; c.Fixable && countErrors(left) > 0 {
				t.Errorf("the fix leaves %q:\n%s", tree.spots(left), tree.tree().Archive(""))
			}
			for name, code := range tree.tree() {
				if isNative(name) && code != formatted(code) {
					t.Errorf("%s is no longer formatted:\n%s", name, code)
				}
			}
		}
	})
}
