// Package finding defines what tfwire reports. Every front end renders these values.
package finding

import (
	"slices"

	"github.com/tfwire/tfwire/internal/text"
)

// A RuleName is a rule's full name, such as "tfwire_syntax".
type RuleName string

// A Finding is one fault. Its range is where the edit belongs.
// Its texts may quote users' files, so every output escapes them.
type Finding struct {
	Rule     RuleName
	Severity Severity
	Message  string
	// Help says what to do. It may have several lines; those that start with two spaces are code.
	Help string
	// CallerHelp takes the place of Help if Range lies in a remote module. It says what that module's caller can do.
	CallerHelp string
	Range      text.Range
	// Label says in a few words what Range shows.
	Label   string
	Related []Related
	Fix     *Fix
	// FixNote is a sentence that says why there is no fix, or why the trial found it unsafe, or "".
	FixNote string
	// Subject names what is at fault, such as a local name. It is part of the ID, and is never shown.
	Subject string
	// SubjectIsPath is set if the subject has a path from the top of the repository, so that a rename changes it.
	SubjectIsPath bool
	// Dir is the directory of the module that led to the finding. The file may lie elsewhere.
	Dir string
	// Causes holds the other files and module directories in which a change may have brought the fault about.
	// A check of any of them reports it.
	Causes []string
	// AlsoAt holds other ranges at which the fault could as well be shown. An ignore comment at one of them covers it.
	AlsoAt []text.Range
}

// An ID names a fault. It has no position, so it stays the same when edits move the fault's lines.
type ID struct {
	Rule          RuleName
	Path, Subject string
}

// An Occurrence tells apart the findings that share an ID. It is valid until the file changes.
type Occurrence struct {
	ID
	Start, End int
}

// ID returns the name of the fault.
func (f Finding) ID() ID { return ID{f.Rule, f.Range.File.Path, f.Subject} }

// Occurrence returns the ID together with the position.
func (f Finding) Occurrence() Occurrence { return Occurrence{f.ID(), f.Range.Start, f.Range.End} }

// Related is another range that helps to explain a finding.
type Related struct {
	Message string
	Range   text.Range
	// ExampleOnly is set for a range that shows what to write, but has no part in the fault.
	ExampleOnly bool
}

// FewRelated returns the related ranges that an output for people shows: the first five with each message,
// and ten in all. A module with hundreds of callers can have a related range in each of them.
func (f Finding) FewRelated() []Related {
	const mostAlike, mostInAll = 5, 10
	var few []Related
	alike := map[string]int{}
	for _, related := range f.Related {
		alike[related.Message]++
		if alike[related.Message] <= mostAlike && len(few) < mostInAll {
			few = append(few, related)
		}
	}
	return few
}

// A Fix is a repair as data. Unsafe is the zero value.
type Fix struct {
	Title string
	Safe  bool
	Edits []text.Edit
	// ByHand is what is left to do after the edits. A rule need not list state replace-provider or init:
	// the trial adds them.
	ByHand []Task
	// Masked is set when a credential was taken out of the edits, which can then be shown but not applied.
	Masked bool
}

// Filter returns, in a new slice, the findings for which keep reports true.
func Filter(findings []Finding, keep func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !keep(f) })
}

// Skipped is something that a run could not see.
type Skipped struct {
	// Path is absolute.
	Path string
	Kind SkipKind
	// Reason is a sentence about this path.
	Reason string
}

// A SkipKind groups what was skipped, for the summary.
type SkipKind string

// The kinds, worded to follow a count.
const (
	SkippedRemote   SkipKind = "remote module not installed"
	SkippedExcluded SkipKind = "excluded"
	SkippedLegacy   SkipKind = "written for Terraform before 0.13"
	SkippedSnippets SkipKind = "snippets"
	SkippedTemplate SkipKind = "project template"
	SkippedUnknown  SkipKind = "not known from the files"
	SkippedFailure  SkipKind = "not checked, through a fault in tfwire"

	// SkippedUnfetchable is SkippedRemote for a kind of source that tfwire fetch does not get.
	SkippedUnfetchable SkipKind = "remote module that only an engine installs"

	// SkippedComparison is what could not be compared with a base or a state. Its reason has the remedy.
	SkippedComparison SkipKind = "not compared"
)
