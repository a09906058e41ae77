package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// mostChanged is how many changed files the summary names.
const mostChanged = 8

// A Summary closes a run: what was found, what was fixed, and what could not be seen.
type Summary struct {
	// Report has what is left after any fixes.
	Report
	// Repair is nil unless fixes were asked for.
	Repair *check.Repair
	// DryRun says that the fixes were only shown.
	DryRun bool
	// Quiet leaves only the tasks to do by hand, unless no module was checked or a rule broke down.
	Quiet bool
}

// Write renders the summary for people.
func (s Summary) Write(w io.Writer, style Style) error {
	if s.Quiet && !s.checkedNothing() && len(s.Result.Failures) == 0 {
		_, err := io.WriteString(w, s.Tasks(s.Result.ByHand, style))
		return err
	}
	const indent = 2
	var out strings.Builder
	say := func(sentence string, attributes ...color.Attribute) {
		for i, line := range style.Wrap(sentence, 0, indent) {
			out.WriteString(spaces(min(i, 1)*indent) + style.Paint(line, attributes...) + "\n")
		}
	}
	for _, sentence := range s.changes() {
		say(sentence)
	}
	say(s.counts(), color.Bold)
	for _, sentence := range slices.Concat(s.compared(), s.fixesLeft(), s.roles(), s.notCompared(), s.skipped()) {
		say(sentence)
	}
	out.WriteString(s.Tasks(s.Result.ByHand, style))
	_, err := io.WriteString(w, out.String())
	return err
}

func (s Summary) changes() []string {
	if s.Repair == nil || len(s.Repair.Changes) == 0 {
		return nil
	}
	changes := s.Repair.Changes
	fixes := Count(len(s.Repair.Applied), "fix") + " to " + Count(len(changes), "file")
	if !s.DryRun {
		return []string{"Applied " + fixes + ": " + s.changedFiles(changes) + "."}
	}
	return append([]string{"The patch makes " + fixes + ". Nothing was written."}, s.whereToApply(changes)...)
}

func (p Paths) changedFiles(changes []text.Change) string {
	var files []string
	for _, change := range changes {
		file := p.Relative(change.Path())
		if change.Creates() {
			file += " (new)"
		}
		files = append(files, file)
	}
	return ListSome(files, mostChanged)
}

// whereToApply returns a sentence if a patch reaches outside the working directory.
func (p Paths) whereToApply(changes []text.Change) []string {
	if !slices.ContainsFunc(changes, func(c text.Change) bool { return !vfs.Within(p.WorkDir, c.Path()) }) {
		return nil
	}
	return []string{"Run git apply in " + p.Relative(cmp.Or(p.Repository, p.WorkDir)) + "/: here it would skip the files outside this directory."}
}

func (s Summary) counts() string {
	result := s.Result
	if s.checkedNothing() {
		return nothingChecked
	}
	var found []string
	for _, severity := range finding.Severities {
		if number := s.countOf(severity); number > 0 {
			found = append(found, Count(number, severity.String()))
		}
	}
	sentence := "No findings"
	if len(found) > 0 {
		sentence = strings.Join(found, ", ")
	} else if result.OnlyNew {
		sentence = "No new findings"
	}
	if s.Repair != nil && len(s.Repair.Changes) > 0 {
		if s.DryRun {
			sentence += " would be"
		}
		sentence += " left"
	}
	sentence += fmt.Sprintf(" in %s (%s)", Count(result.Modules, "module"), Count(result.Roots, "root"))
	joint := ", judged for "
	for _, e := range result.Engines {
		sentence, joint = sentence+joint+e.Title(), " and "
	}
	return sentence + "."
}

func (r Report) countOf(severity finding.Severity) int {
	return len(finding.Filter(r.Result.Findings, func(f finding.Finding) bool { return f.Severity == severity }))
}

func (s Summary) fixesLeft() (sentences []string) {
	if s.Repair != nil {
		return s.notFixed()
	}
	for _, safe := range []bool{true, false} {
		fixable := finding.Filter(s.Result.Findings, func(f finding.Finding) bool { return f.Fix != nil && f.Fix.Safe == safe })
		if len(fixable) > 0 {
			sentences = append(sentences, fmt.Sprintf("%d can be fixed with: %s", len(fixable), FixCommand(s.Result, safe)))
		}
	}
	return sentences
}

func (s Summary) notFixed() (sentences []string) {
	if number := s.Repair.HeldBack; number > 0 {
		sentences = append(sentences, Count(number, "fix")+" held back as unsafe: review with --diff --unsafe-fixes.")
	}
	for _, refusal := range s.Repair.Refused {
		f, reason := refusal.Finding, s.Shorten(strings.TrimSuffix(refusal.Reason, "."))
		sentences = append(sentences, fmt.Sprintf("Not fixed: %s at %s: %s.", f.Rule, s.position(f.Range), reason))
	}
	return sentences
}

// ListSome lists the first few names. The rest is counted, unless it is only one.
func ListSome(names []string, most int) string {
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
