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

// A Repair is the outcome of applying fixes until none is left. Nothing is written yet.
type Repair struct {
	// Changes turns the files as they were read into the fixed files, in order of path. It is not masked.
	Changes []text.Change
	// Applied lists the findings whose fixes were applied. A range may lie in a partly fixed file.
	Applied []finding.Finding
	// HeldBack counts the fixes that remain because they are unsafe.
	HeldBack int
	Refused  []Refusal
	// Before and After share one mask. The fixes of Before are unverified.
	Before, After *Result
}

// A Refusal is a fix that was not applied although it was asked for.
type Refusal struct {
	Finding finding.Finding
	Reason  string
}

// Fix applies fixes in memory until only harmful ones are left. A fix is harmful if it leaves a root with more errors.
// It does not count as safe if it changes a resource's provider configuration in a root that had no error.
func (s *Session) Fix(request Request, options FixOptions) (*Repair, error) {
	first, err := s.analyse(request, s.store.With(request.Overlay))
	if err != nil {
		return nil, err
	}
	x, last := s.newFixer(request, options, first), first
	if err := x.run(); err != nil {
		return nil, err
	}
	if len(x.current.changes) > 0 {
		// The fixer's own analysis may cover more roots than the request selects.
		last, err = s.analyse(request, x.current.graph.Store)
		if err != nil {
			return nil, err
		}
	}

	mask := finding.NewMask(slices.Concat(request.Secrets, first.outcome.Secrets, last.outcome.Secrets))
	unverified := request
	unverified.Unverified = true
	repair := &Repair{Before: s.result(unverified, first, mask), After: s.result(request, last, mask)}
	for _, path := range slices.Sorted(maps.Keys(x.current.changes)) {
		repair.Changes = append(repair.Changes, x.current.changes[path])
	}
	byHand := tasksBetween(first, last)
	for _, f := range x.current.applied {
		repair.Applied = append(repair.Applied, mask.Finding(f))
		byHand = append(byHand, f.Fix.ByHand...)
	}
	repair.After.ByHand = mask.Tasks(finding.JoinTasks(byHand))
	for _, f := range repair.After.Findings {
		if reason, refused := x.refused[f.ID()]; refused {
			repair.Refused = append(repair.Refused, Refusal{f, mask.Text(reason)})
		}
		if f.Fix != nil && !f.Fix.Safe && !options.Unsafe {
			repair.HeldBack++
		}
	}
	return repair, nil
}

// mostVerifyTrials bounds the analyses that a run which fixes nothing spends on trying fixes.
const mostVerifyTrials = 40

// verify tries the fixes of the findings, so that they say what Fix would do. It drops the harmful ones,
// marks as unsafe those that proved unsafe or could not be tried, and formats their edits.
func (s *Session) verify(request Request, a *analysis, findings []finding.Finding) {
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Fix != nil }) {
		return
	}
	x := s.newFixer(request, FixOptions{Unsafe: true}, a)
	x.trialsLeft = mostVerifyTrials
	var err error
	if x.addEditedFiles(findings) {
		err = x.loadMoreRoots()
	}
	// With all callers of an edited module loaded, a rule may offer another fix, or none.
	offered := map[finding.Occurrence]*finding.Fix{}
	if err == nil {
		for _, f := range x.current.shown {
			offered[f.Occurrence()] = f.Fix
		}
		err = x.run()
	}
	for i, f := range findings {
		id, fix := f.ID(), offered[f.Occurrence()]
		if _, refused := x.refused[id]; refused || err != nil || f.Fix == nil || fix == nil {
			findings[i].Fix = nil
			continue
		}
		findings[i].Fix = &finding.Fix{Title: fix.Title, Safe: fix.Safe && !x.provedUnsafe[id] && x.timesFixed[id] > 0}
		findings[i].Fix.ByHand = fix.ByHand
		for _, change := range tidy(a.graph.Store, fix.Edits) {
			findings[i].Fix.Edits = append(findings[i].Fix.Edits, change.Edits...)
		}
	}
}
