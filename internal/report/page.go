package report

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/finding"
)

// The Markdown that the rule pages use.
var (
	pageBlock = regexp.MustCompile("(?m)^```.*\n(?s:.*?)^```$|^.+(\n.+)*")
	listItem  = regexp.MustCompile(`(?m)^(-|\d+\.) .*(\n +.*)*`)
	pageLink  = regexp.MustCompile(`\[([^\]]+)\]\(([^)#]*)[^)]*\)`)
	emphasis  = regexp.MustCompile(`(^|\s)\*{1,2}(\w[^*]*)\*{1,2}`)
)

// WriteRulePage writes a rule's page of the manual as text for a terminal.
func WriteRulePage(w io.Writer, rule finding.RuleName, style Style) error {
	var blocks []string
	for _, block := range pageBlock.FindAllString(docs.RulePage(rule), -1) {
		blocks = append(blocks, strings.Join(style.pageBlock(block), "\n"))
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func (s Style) pageBlock(block string) []string {
	switch {
	case strings.HasPrefix(block, "```"):
		return s.pageCode(strings.Split(block, "\n"))
	case strings.HasPrefix(block, "#"):
		title := strings.TrimLeft(block, "# ")
		return []string{s.Paint(title, color.Bold), s.paintFrame(strings.Repeat("─", displayWidth(title)))}
	case strings.HasPrefix(block, "|"):
		return s.pageTable(strings.Split(block, "\n"))
	}
	var lines []string
	if introduction := listItem.ReplaceAllString(block, ""); strings.TrimSpace(introduction) != "" {
		lines = s.Hang("", withoutMarkup(introduction))
	}
	for _, item := range listItem.FindAllString(block, -1) {
		marker, sentence, _ := strings.Cut(item, " ")
		lines = append(lines, s.Hang(marker+" ", withoutMarkup(sentence))...)
	}
	return lines
}

// pageCode indents code, and wraps only the lines that do not fit. A transcript already fills the usual width.
func (s Style) pageCode(fenced []string) (lines []string) {
	margin := "  "
	if fenced[0] == "```console" {
		margin = ""
	}
	for _, line := range fenced[1 : len(fenced)-1] {
		shown := []string{strings.TrimRight(margin+line, " ")}
		if !s.Fits(shown[0]) {
			shown = s.Hang(margin+spaces(len(line)-len(strings.TrimLeft(line, " "))), line)
		}
		for _, part := range shown {
			lines = append(lines, s.Paint(part, color.FgGreen))
		}
	}
	return lines
}

// pageTable keeps two columns if the first is narrow. Otherwise each row is an item, with its cells under their headings.
func (s Style) pageTable(table []string) (lines []string) {
	var rows [][]string
	widest := 0
	for _, line := range slices.Delete(table, 1, 2) {
		cells := strings.Split(withoutMarkup(strings.Trim(line, "| ")), " | ")
		rows, widest = append(rows, cells), max(widest, displayWidth(cells[0]))
	}
	if len(rows[0]) == 2 && widest <= s.columns()/4 {
		for _, cells := range rows {
			lines = append(lines, s.Hang("  "+Pad(cells[0], widest+2), strings.Join(cells[1:], " "))...)
		}
		lines[0] = s.Paint(lines[0], color.Bold)
		return lines
	}
	if rows[0][0] != "" {
		lines = s.Hang("", rows[0][0]+":")
	}
	for _, cells := range rows[1:] {
		lines = append(lines, s.Hang("- ", cells[0])...)
		for i := 1; i < min(len(cells), len(rows[0])); i++ {
			lines = append(lines, s.Hang("    ", rows[0][i]+": "+cells[i])...)
		}
	}
	return lines
}

// withoutMarkup takes out emphasis, and puts a link's target after its words unless they name it.
func withoutMarkup(markdown string) string {
	plain := pageLink.ReplaceAllStringFunc(markdown, func(link string) string {
		parts := pageLink.FindStringSubmatch(link)
		words, target := parts[1], parts[2]
		switch {
		case target == "" || strings.Trim(words, "`")+".md" == target:
			return words
		case !strings.Contains(target, "://"):
			target = path.Join("docs/rules", target)
		}
		return words + " (" + target + ")"
	})
	return strings.ReplaceAll(emphasis.ReplaceAllString(plain, "$1$2"), `\|`, "|")
}
