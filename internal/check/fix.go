package check

import (
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// FixOptions chooses the fixes of a run.
type FixOptions struct {
	// Unsafe lets the unsafe fixes follow the safe ones.
	Unsafe bool
	// Only, if set, picks the findings to fix. Others are fixed only where these fixes need them.
	Only func(finding.Finding) bool
	// Writable, if set, says why a file cannot be written. No fix that edits it is applied.
	Writable func(repository, path string) error
}

// A Repair is the fixed point of a run. Nothing is written yet.
type Repair struct {
	// Changes leads from the files as they were read to the fixed point, in order of path.
	Changes []text.Change
	// Applied holds the findings whose fixes went in. A range may refer to a state in between.
	Applied []finding.Finding
	// HeldBack counts the fixes that remain because they are unsafe.
	HeldBack int
	Refused  []Refusal
	// Before is unvetted.
	Before, After *Result
}

// A Refusal is a fix that was not applied although it was asked for.
type Refusal struct {
	Finding finding.Finding
	Reason  string
}

// Fix applies fixes in memory until none is left that does no harm: none leaves a root with more errors,
// and no safe one changes what serves a consumer in a root that worked.
func (s *Session) Fix(request Request, options FixOptions) (*Repair, error) {
	first, err := s.analyse(request, s.store.With(request.Overlay))
	if err != nil {
		return nil, err
	}
	unvetted := request
	unvetted.Unverified = true
	repair, last := &Repair{Before: s.publish(unvetted, first)}, first
	if slices.ContainsFunc(first.shown, hasFix) {
		x := s.newFixer(request, options, first)
		err := x.run()
		if err == nil && len(x.current.changes) > 0 {
			last, err = s.analyse(request, x.current.graph.Store)
		}
		if err != nil {
			return nil, err
		}
		x.record(repair, last)
	}
	repair.After = s.publish(request, last)
	for _, f := range repair.After.Findings {
		if f.Fix != nil && !f.Fix.Safe && !options.Unsafe {
			repair.HeldBack++
		}
	}
	return repair, nil
}

func hasFix(f finding.Finding) bool { return f.Fix != nil }

func (x *fixer) record(repair *Repair, last *analysis) {
	repair.Applied = x.current.applied
	for _, path := range slices.Sorted(maps.Keys(x.current.changes)) {
		repair.Changes = append(repair.Changes, x.current.changes[path])
	}
	for _, f := range last.shown {
		if refusal, refused := x.refused[identityOf(f)]; refused {
			repair.Refused = append(repair.Refused, Refusal{f, refusal.Reason})
		}
	}
}
