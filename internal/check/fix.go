package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// FixOptions chooses the fixes of a run.
type FixOptions struct {
	// Unsafe lets the unsafe fixes follow the safe ones.
	Unsafe bool
	// Only, if set, picks the findings to fix. Others are fixed only where these fixes need them.
	Only func(finding.Finding) bool
	// Writable, if set, says why a file cannot be written. No fix that edits it is applied.
	Writable func(w *load.Workspace, path string) error
}

// OnDisk is the FixOptions.Writable of a front end that gives the changes to vfs.Write.
func OnDisk(w *load.Workspace, path string) error { return vfs.Writable(w.Repository, path) }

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

// Fix applies fixes in memory until only harmful ones are left. See comparison for what counts as harm.
func (s *Session) Fix(request Request, options FixOptions) (*Repair, error) {
	first, err := s.start(&request)
	if err != nil {
		return nil, err
	}
	defer first.finish()
	x := s.newFixer(request, options, first)
	last, err := x.runOnRequest(first)
	if err == nil && options.Unsafe {
		x.unsafe = true
		last, err = x.runOnRequest(last)
	}
	if err != nil {
		return nil, err
	}

	mask := finding.NewMask(slices.Concat(request.Secrets, first.outcome.Secrets, last.outcome.Secrets))
	unverified := request
	unverified.Unverified = true
	repair := &Repair{Before: s.result(unverified, first, mask), After: s.result(request, last, mask)}
	for _, path := range slices.Sorted(maps.Keys(x.current.changes)) {
		repair.Changes = append(repair.Changes, x.current.changes[path])
	}
	var byHand []finding.Task
	for _, f := range x.current.applied {
		repair.Applied = append(repair.Applied, mask.Finding(f))
		byHand = append(byHand, f.Fix.ByHand...)
	}
	repair.After.ByHand = mask.Tasks(finding.JoinTasks(byHand))
	for _, f := range repair.After.Findings {
		h, provedUnsafe := x.provedUnsafe[f.ID()]
		if reason, refused := x.refused[f.ID()]; refused {
			repair.Refused = append(repair.Refused, Refusal{f, mask.Text(reason)})
		} else if provedUnsafe && f.Fix == nil {
			repair.Refused = append(repair.Refused, Refusal{f, mask.Text(h.String())})
		}
		if f.Fix != nil && !f.Fix.Safe && !options.Unsafe {
			repair.HeldBack++
		}
	}
	return repair, nil
}

// runOnRequest is run until all that the request selects has no fix left, since a trial loads only some roots.
// It takes and returns the analysis of the request.
func (x *fixer) runOnRequest(whole *analysis) (*analysis, error) {
	for {
		applied := len(x.current.applied)
		x.current.analysis, x.focus = whole, nil
		err := x.focusOn(finding.Filter(whole.shown, x.wanted))
		x.focus = nil
		if err == nil {
			err = x.run()
		}
		if err != nil || len(x.current.applied) == applied {
			return whole, err
		}
		whole, err = x.session.analyse(x.request, x.current.graph.Store)
		if err != nil {
			return nil, err
		}
	}
}

// verify tries the fixes of the findings as Fix would, and makes them say what it would do.
// It drops the harmful ones, and formats the edits of the others. If it fails, no fix is left.
func (s *Session) verify(request Request, a *analysis, findings []finding.Finding) {
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Fix != nil }) {
		return
	}
	x := s.newFixer(request, FixOptions{}, a)
	offered, err := x.tryAll()
	byHand := map[finding.ID][]finding.Task{}
	for _, f := range x.current.applied {
		byHand[f.ID()] = append(byHand[f.ID()], f.Fix.ByHand...)
	}
	for i, f := range findings {
		id, fix := f.ID(), offered[f.Occurrence()].Fix
		findings[i].Fix, findings[i].FixNote = nil, cmp.Or(offered[f.Occurrence()].FixNote, f.FixNote)
		if fix == nil || err != nil {
			continue
		}
		if reason, refused := x.refused[id]; refused {
			findings[i].FixNote = "There is no fix: " + reason + "."
			continue
		}
		if h, provedUnsafe := x.provedUnsafe[id]; provedUnsafe {
			findings[i].FixNote = "The fix is unsafe: " + h.String() + "."
		}
		findings[i].Fix = &finding.Fix{Title: fix.Title, Safe: fix.Safe, Edits: fix.Edits, ByHand: finding.JoinTasks(fix.ByHand, byHand[id])}
	}
}

// tidyEach returns the edits of each fix with the white space that keeps their files formatted.
// That takes a pass over a file for each fix, so a file that very many fixes edit is not formatted.
func tidyEach(store *vfs.Store, fixable []finding.Finding) map[*finding.Fix][]text.Edit {
	const mostFixes = 100
	changes, fixesIn := map[*finding.Fix][]text.Change{}, map[string]int{}
	for _, f := range fixable {
		if changes[f.Fix] != nil {
			continue // several findings may share one fix
		}
		changes[f.Fix] = text.Changes(f.Fix.Edits)
		for _, change := range changes[f.Fix] {
			fixesIn[change.Path()]++
		}
	}
	tidied := map[*finding.Fix][]text.Edit{}
	for fix, ofFix := range changes {
		for _, change := range ofFix {
			if fixesIn[change.Path()] <= mostFixes {
				change = tidy(store, change.Edits)[0]
			}
			tidied[fix] = append(tidied[fix], change.Edits...)
		}
	}
	return tidied
}

// tryAll applies the safe fixes and then the others. It returns each finding as its rule gives it with all callers
// of the edited modules in view, with its fix formatted, and marked as safe if it was among the former.
func (x *fixer) tryAll() (map[finding.Occurrence]finding.Finding, error) {
	if err := x.focusOn(finding.Filter(x.first.shown, x.wanted)); err != nil {
		return nil, err
	}
	fixable := finding.Filter(x.current.shown, x.wanted)
	offered := map[finding.Occurrence]finding.Finding{}
	for _, f := range x.current.shown {
		if f.Fix == nil && f.FixNote != "" {
			offered[f.Occurrence()] = f
		}
	}
	x.focus = nil
	if err := x.run(); err != nil {
		return nil, err
	}
	applied, tidied := countByID(x.current.applied), tidyEach(x.first.graph.Store, fixable)
	for _, f := range fixable {
		id, fix := f.ID(), *f.Fix
		_, provedUnsafe := x.provedUnsafe[id]
		wasApplied, isGone := applied[id] > 0, x.timesFixed[id] > 0 // another fix may have done its work
		fix.Safe = wasApplied && isGone || fix.Safe && !provedUnsafe && (wasApplied || isGone && !x.blamed[id])
		fix.Edits = tidied[f.Fix]
		f.Fix = &fix
		offered[f.Occurrence()] = f
	}
	left := finding.Filter(fixable, func(f finding.Finding) bool { return x.timesFixed[f.ID()] == 0 })
	x.unsafe, x.focus = true, nil
	if err := x.focusOn(left); err != nil {
		return nil, err
	}
	return offered, x.run()
}
