package report

import (
	"io"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
)

// RenameWords says what a rename does, as in "rename", "Renamed" and "aws.old to aws.new".
type RenameWords struct{ Verb, Done, What string }

// A RenameSummary closes a run of rename or replace-provider.
type RenameSummary struct {
	Paths
	Words   RenameWords
	Renamed *check.Renamed
	// DryRun says that the edits were only shown.
	DryRun bool
}

// Write renders the summary for people.
func (s RenameSummary) Write(w io.Writer, style Style) error {
	changes := s.Renamed.Changes
	what := s.Words.What + " in " + Count(len(changes), "file")
	sentences := []string{s.Words.Done + " " + what + ": " + s.changedFiles(changes) + "."}
	if s.DryRun {
		sentences = append([]string{"The patch would " + s.Words.Verb + " " + what + ". Nothing was written."}, s.whereToApply(changes)...)
	}
	for _, cause := range s.Renamed.Unseen {
		sentences = append(sentences, "Check by hand: "+s.Shorten(cause)+".")
	}
	var out strings.Builder
	for _, sentence := range slices.Concat(sentences, s.Leftovers(s.Renamed), s.NotSeen(s.Renamed.Result.Skipped)) {
		out.WriteString(strings.Join(style.Paragraph(sentence), "\n") + "\n")
	}
	out.WriteString(s.Tasks(s.Renamed.Result.ByHand, style))
	_, err := io.WriteString(w, out.String())
	return err
}

// Leftovers returns a sentence that says where the old text stays, or nothing.
func (p Paths) Leftovers(renamed *check.Renamed) []string {
	var lines []string
	for _, r := range renamed.Leftovers {
		lines = append(lines, p.Line(r))
	}
	if len(lines) == 0 {
		return nil
	}
	return []string{"Comments or other text still have the old name: " + ListSome(slices.Compact(lines), mostChanged) + "."}
}
