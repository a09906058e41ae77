package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

// plainRevision matches a revision that a shell takes as it is.
var plainRevision = regexp.MustCompile(`^\w[\w./~^@-]*$`)

// FixCommand returns the command that applies a safe or an unsafe fix of a result.
func FixCommand(result *check.Result, safe bool) string {
	command := project.Name + " check --fix"
	if !safe {
		command += " --unsafe-fixes"
	}
	if result.OnlyNew {
		command += " --only-new"
	}
	if result.History == nil || result.History.Base == nil {
		return command
	}
	base := result.History.Base
	if plainRevision.MatchString(base.Name) {
		return command + " --base " + base.Name
	}
	return command + " --base " + base.Commit
}

// A textWriter writes findings as labelled excerpts.
type textWriter struct {
	Report
	out   *strings.Builder
	style Style
	// gutter is the width of the line numbers of the finding at hand.
	gutter int
}

func (w textWriter) findings() {
	for _, f := range w.Result.Findings {
		related := f.FewRelated()
		lastLine := f.Range.StartPosition().Line
		for _, other := range related {
			lastLine = max(lastLine, other.Range.StartPosition().Line)
		}
		w.gutter = len(strconv.Itoa(lastLine)) + 1
		w.headline(f)
		w.excerpt("-->", f.Range, f.Label, "^", func(s string) string { return w.style.PaintSeverity(s, f.Severity) })
		for _, other := range related {
			w.excerpt(":::", other.Range, other.Message, "-", w.style.paintFrame)
		}
		if more := len(f.Related) - len(related); more > 0 {
			w.note("note", fmt.Sprintf("%s; --format json lists all", Count(more, "more related place")), "")
		}
		if f.Help != "" {
			w.note("help", f.Help, "")
		}
		if f.Fix != nil {
			w.note("fix", f.Fix.Title, "("+FixCommand(w.Result, f.Fix.Safe)+")")
		}
		for _, note := range FixNotes(f) {
			w.note("note", note, "")
		}
		w.line("")
	}
}

func (w textWriter) line(parts ...string) {
	w.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

func (w textWriter) headline(f finding.Finding) {
	const indent = 2
	title := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
	lines := w.style.Wrap(title+": "+f.Message, 0, indent)
	w.line(w.style.PaintSeverity(title, f.Severity), w.style.Paint(strings.TrimPrefix(lines[0], title), color.Bold))
	for _, line := range lines[1:] {
		w.line(spaces(indent), w.style.Paint(line, color.Bold))
	}
}

// excerpt writes the position and the first line of a range, with marks and a label under it.
func (w textWriter) excerpt(arrow string, r text.Range, label, mark string, paint func(string) string) {
	w.line(spaces(w.gutter), w.style.paintFrame(arrow), " ", Escape(w.position(r)))
	bar := w.style.paintFrame(spaces(w.gutter)+" |") + " "
	room := w.style.columns() - w.gutter - len(" | ")

	// An empty range at the very start means the whole file, which may not even be text.
	indent := 0
	if r.End > 0 {
		shown := newExcerpt(r, w.Result.Mask, room)
		w.line(bar)
		w.line(w.style.paintFrame(fmt.Sprintf("%*d |", w.gutter, r.StartPosition().Line)), " ", shown.line)
		marks := strings.Repeat(mark, shown.width)
		if beside := strings.TrimSpace(marks + " " + Escape(label)); shown.indent+displayWidth(beside) <= room {
			w.line(bar, spaces(shown.indent), paint(beside))
			return
		}
		w.line(bar, spaces(shown.indent), paint(marks))
		indent = min(shown.indent, max(room-displayWidth(label), 0))
	}
	if label != "" {
		for _, line := range wrapWords(strings.Fields(label), room-indent, room-indent) {
			w.line(bar, spaces(indent), paint(line))
		}
	}
}

// note writes paragraphs under a title. One that starts with two spaces is code.
// The ending follows the last paragraph, and is never split across lines.
func (w textWriter) note(title, body, ending string) {
	lead := spaces(w.gutter+1) + w.style.paintFrame("=") + " " + w.style.Paint(title, color.Bold) + ": "
	indent := w.gutter + len(" = ")
	first, rest := w.style.columns()-indent-len(title+": "), w.style.columns()-indent
	paragraphs := strings.Split(strings.TrimRight(body, "\n"), "\n")
	for i, paragraph := range paragraphs {
		words := strings.Fields(paragraph)
		if i == len(paragraphs)-1 && ending != "" {
			words = append(words, ending)
		}
		lines := wrapWords(words, first, rest)
		if strings.HasPrefix(paragraph, "  ") {
			lines = codeLines(paragraph, rest)
			for i, line := range lines {
				lines[i] = w.style.Paint(line, color.FgGreen)
			}
		}
		for _, line := range lines {
			w.line(lead, line)
			lead, first = spaces(indent), rest
		}
	}
}

// engineCommand matches a command that a shell reads the same when a backslash continues it.
var engineCommand = regexp.MustCompile(`^  (terraform|tofu) [\w ./:=-]+$`)

// codeLines leaves code on one line so that it can be copied. Only a long command is split, with backslashes.
func codeLines(code string, room int) []string {
	const indent, continued = "  ", ` \`
	if len(code) <= room || !engineCommand.MatchString(code) {
		return []string{EscapeLine(strings.ReplaceAll(strings.TrimSuffix(code, "\r"), "\t", spaces(tabWidth)))}
	}
	room -= len(indent + continued)
	lines := wrapWords(strings.Fields(code), room, room-len(indent))
	return strings.Split(indent+strings.Join(lines, continued+"\n"+indent+indent), "\n")
}

// Count returns a number with its noun.
func Count(number int, noun string) string {
	switch {
	case number == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"):
		return strconv.Itoa(number) + " " + noun + "es"
	}
	return strconv.Itoa(number) + " " + noun + "s"
}
