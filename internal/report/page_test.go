package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/rules"
)

func TestRulePagesFitTheWidthAndLoseOnlyTheirMarkup(t *testing.T) {
	markup := regexp.MustCompile("```|^\\|.*\\|$|\\]\\(|^#+ (Why|Fix|Example)|\\*\\*\\w+ ")
	notText := regexp.MustCompile("```\\w*|\\]\\([^)]*\\)")
	for _, name := range rules.Names() {
		for _, style := range []Style{{}, {Width: 60}} {
			var page strings.Builder
			if err := WriteRulePage(&page, name, style); err != nil {
				t.Fatal(err)
			}
			for line := range strings.SplitSeq(page.String(), "\n") {
				if markup.MatchString(line) || !style.Fits(line) && len(strings.Fields(line)) > 1 {
					t.Errorf("%s at %d columns: %q", name, style.columns(), line)
				}
			}
			for _, word := range regexp.MustCompile(`\w+`).FindAllString(notText.ReplaceAllString(docs.RulePage(name), " "), -1) {
				if !strings.Contains(page.String(), word) {
					t.Errorf("%s has lost %q", name, word)
				}
			}
		}
	}
}
