// Package docs puts the rule pages of the manual into the binary.
package docs

import (
	"embed"

	"github.com/tfwire/tfwire/internal/finding"
)

//go:embed rules/*.md
var pages embed.FS

// RulePage returns a rule's page as Markdown, or "" if it has none.
func RulePage(name finding.RuleName) string {
	page, _ := pages.ReadFile("rules/" + string(name) + ".md")
	return string(page)
}
