package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/report"
)

func (p printer) versions(document versionDocument) (lines []string) {
	say := func(sentence string, attributes ...color.Attribute) {
		for _, line := range p.style.Paragraph(sentence) {
			lines = append(lines, p.style.Paint(line, attributes...))
		}
	}
	notSeen := p.NotSeen()
	for _, a := range document.Providers {
		say(a.headline(document.Wanted, len(notSeen) > 0), color.Bold)
		lines = append(lines, "")
		for _, s := range a.sections() {
			say(s.heading())
			for _, line := range report.Table(s.rows) {
				lines = append(lines, "  "+line)
			}
			lines = append(lines, "")
		}
	}
	for _, sentence := range slices.Concat(document.hints(), notSeen) {
		say(sentence)
	}
	if len(notSeen) > 0 {
		say("What is not seen may block it too.")
	}
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// hints explains the remarks that some blockers have.
func (d versionDocument) hints() (sentences []string) {
	var newer, recorded bool
	for _, a := range d.Providers {
		for b := range a.blockers {
			newer, recorded = newer || b.Newer, recorded || b.Recorded != ""
		}
	}
	if major, rest, _ := strings.Cut(d.Wanted, "."); newer && rest != "x" {
		sentences = append(sentences, fmt.Sprintf("Some are past %s. If any %[2]s.x will do, ask for %[3]s@%[2]s.", d.Wanted, major, d.Providers[0].Source))
	}
	if recorded {
		sentences = append(sentences, "A recorded constraint is in the lock file, and in no module in sight. One that is not seen may have it.")
	}
	return sentences
}

func (a *versionAnswer) headline(wanted string, partial bool) string {
	name, all := a.Source+" "+wanted, Tally(a.Required.Roots, a.Required.Modules)
	all = strings.Replace(all, ", ", " and ", 1)
	switch {
	case len(a.Files) == 0 && partial:
		return fmt.Sprintf("Nothing in sight blocks %s in %s.", name, all)
	case len(a.Files) == 0:
		return fmt.Sprintf("Nothing blocks %s in %s.", name, all)
	}
	var shares []string
	if all := len(a.Required.Roots); all > 0 {
		shares = append(shares, fmt.Sprintf("%d of %s", len(a.Blocked.Roots), report.Count(all, "root")))
	}
	if some := len(a.Blocked.Modules); some > 0 {
		shares = append(shares, fmt.Sprintf("%d of %s that nothing here calls", some, report.Count(len(a.Required.Modules), "module")))
	}
	return fmt.Sprintf("%s is blocked in %s.", name, strings.Join(shares, ", and in "))
}

// A section is the files that are dealt with in the same way: by an edit, or by one command.
type section struct {
	command string
	files   int
	rows    [][]string
}

func (s *section) heading() string {
	if s.command == "" {
		return "Edit " + report.Count(s.files, "file") + ":"
	}
	return fmt.Sprintf("Run %q for %s:", s.command, report.Count(s.files, "lock file"))
}

func (a *versionAnswer) sections() (sections []*section) {
	for _, file := range a.Files {
		command := file.Blockers[0].Command
		i := slices.IndexFunc(sections, func(s *section) bool { return s.command == command })
		if i < 0 {
			i, sections = len(sections), append(sections, &section{command: command})
		}
		sections[i].files++
		for _, b := range file.Blockers {
			sections[i].rows = append(sections[i].rows, []string{fmt.Sprintf("%s:%d", b.File, b.Line), Tally(b.Roots, b.Modules), b.describe()})
		}
	}
	return sections
}

func (b *blocker) describe() string {
	words := fmt.Sprintf("%q", b.Constraint)
	switch {
	case b.Kind == byLock:
		words = b.Locked
	case b.Kind == byRemote && b.Through != "":
		words += " in " + b.Through + ", below " + b.Module
	case b.Kind == byRemote:
		words += " in " + b.Module
	}
	if b.Newer {
		words += " (newer)"
	}
	if b.Recorded != "" {
		words += fmt.Sprintf(", recorded %q", b.Recorded)
	}
	return words
}
