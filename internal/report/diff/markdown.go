package diff

import (
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/report"
)

// Text from the files is only ever put into code, where it cannot become a link, a mention or HTML.

const (
	// mostBytes leaves room for a closing line, and a few of the user's, in GitHub's 65,536 characters for a comment.
	mostBytes = 60_000
	// longestText is the number of bytes after which a name or a sentence is cut.
	longestText = 600
	// openLines is about how long the comment is before the rest is folded.
	openLines = 60
)

// markdown starts with the verdict and with what was not seen, so that neither is folded or cut.
func (d *Diff) markdown() string {
	out := "### Provider wiring\n\n**" + d.verdict() + "**\n\n" + strings.Join(d.remarks(codeSpan), " ") + "\n"
	if len(d.notSeen) > 0 {
		var lines []string
		for _, sentence := range d.notSeen {
			lines = append(lines, strings.Join(report.Style{Width: 100}.Wrap(clip(sentence), 0, 2), "\n  "))
		}
		out += "\n" + codeBlock("text", lines)
	}
	sections, left := d.sections()
	folded, full := false, false
	for _, s := range sections {
		if full {
			left += len(s.names)
			continue
		}
		start, fold := "\n#### "+s.title(codeSpan)+"\n\n", !folded && strings.Count(out, "\n") > openLines
		if fold {
			start = "\n<details><summary>More roots</summary>\n" + start
		}
		var block string
		block, full = diffBlock(d.entries(s.Root), mostBytes-len(out)-len(start))
		if block == "" {
			left += len(s.names)
			continue
		}
		out, folded = out+start+block, folded || fold
	}
	if folded {
		out += "\n</details>\n"
	}
	if left > 0 {
		out += "\n" + rootsLeftOut(left) + "\n"
	}
	return out
}

// diffBlock writes as many entries as fit in so many bytes, and reports whether it has left any out.
// It returns "" if none fits.
func diffBlock(entries []entry, room int) (block string, cut bool) {
	var lines []string
	for i, e := range entries {
		if i > 0 {
			lines = append(lines, "")
		}
		kept := len(lines)
		lines = append(lines, "@@ "+inLine(e.label+": "+e.rest)+" @@")
		if e.before != "" {
			lines = append(lines, "- "+inLine(e.before))
		}
		if e.after != "" {
			lines = append(lines, "+ "+inLine(e.after))
		}
		for _, address := range e.addresses {
			lines = append(lines, "  "+inLine(address))
		}
		if len(codeBlock("diff", lines)) <= room {
			continue
		}
		if i == 0 {
			return "", true
		}
		return codeBlock("diff", append(lines[:kept], "@@ the rest does not fit; "+jsonHasAll+" @@")), true
	}
	return codeBlock("diff", lines), false
}

func clip(s string) string {
	if len(s) <= longestText {
		return s
	}
	return strings.ToValidUTF8(s[:longestText], "") + "..."
}

func inLine(s string) string { return clip(report.EscapeLine(s)) }

var backticks = regexp.MustCompile("`+")

// delimiter returns a run of backticks that is longer than any in the text.
func delimiter(s string, shortest int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

func codeSpan(s string) string {
	s = inLine(s)
	ticks := delimiter(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

func codeBlock(language string, lines []string) string {
	code := strings.Join(lines, "\n")
	fence := delimiter(code, 3)
	return fence + language + "\n" + code + "\n" + fence + "\n"
}
