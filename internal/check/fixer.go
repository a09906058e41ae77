package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
)

const (
	// mostFollowUps bounds the rounds in which later fixes may repair what a fix has broken.
	mostFollowUps = 12
	// mostRepeats bounds how often one fault is fixed, in case two fixes undo each other.
	mostRepeats = 2
)

// A fixer applies fixes in memory. It tries a batch of them, analyses the roots that read the edited files again,
// and keeps the batch if none is harmed. Otherwise it splits the batch until it finds the fix to leave out.
type fixer struct {
	session *Session
	request Request
	options FixOptions
	// first is the analysis of the request, before any fix.
	first *analysis
	// firstTasks holds what its fixes leave to do. That may be in a root which reads no edited file, and so is in no trial.
	firstTasks map[finding.ID][]finding.Task
	current    *draft
	// unsafe is set once no safe fix is left and the unsafe ones may follow.
	unsafe bool

	// focus holds the paths whose readers the next trial analyses, sorted.
	focus []string
	// onlyListedRead holds the paths that no root outside the walk of the repository reads.
	onlyListedRead map[string]bool

	// provedUnsafe has the fixes that claim to be safe, but did harm. blamed also has those that get another try.
	provedUnsafe map[finding.ID]harm
	blamed       map[finding.ID]bool
	// refused says why a fix cannot be applied.
	refused    map[finding.ID]string
	timesFixed map[finding.ID]int
	// sides says for each split that a fix had a part in whether it is in the second half. splits counts them.
	sides  map[finding.ID]map[int]bool
	splits int
}

func (s *Session) newFixer(request Request, options FixOptions, first *analysis) *fixer {
	firstTasks := map[finding.ID][]finding.Task{}
	for _, f := range first.shown {
		if f.Fix != nil && len(f.Fix.ByHand) > 0 {
			firstTasks[f.ID()] = f.Fix.ByHand
		}
	}
	return &fixer{
		session: s, request: request, options: options, first: first, firstTasks: firstTasks,
		current:        &draft{analysis: first, changes: map[string]text.Change{}},
		onlyListedRead: map[string]bool{}, provedUnsafe: map[finding.ID]harm{}, blamed: map[finding.ID]bool{},
		refused: map[finding.ID]string{}, timesFixed: map[finding.ID]int{}, sides: map[finding.ID]map[int]bool{},
	}
}

func (x *fixer) wanted(f finding.Finding) bool {
	return f.Fix != nil && (x.options.Only == nil || x.options.Only(f))
}

// focusOn adds some findings to the focus, and analyses the files again unless all their readers are loaded.
// With all callers of a module in view, a rule may offer another fix.
func (x *fixer) focusOn(findings []finding.Finding) error {
	paths := pathsOf(findings)
	x.focus = slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.focus, paths))))
	if x.current.hasReadersOf(paths) {
		return nil
	}
	return x.reload()
}

func (x *fixer) reload() (err error) {
	x.current.analysis, err = x.analyseReaders(x.current.graph.Store, load.Readers{Of: x.focus})
	return err
}

// run applies fixes until the loaded roots have none left that may be tried.
func (x *fixer) run() error {
	for {
		open := finding.Filter(x.current.shown, func(f finding.Finding) bool { return x.wanted(f) && x.eligible(f) })
		if len(open) == 0 {
			return nil
		}
		known := x.current.analysis
		err := x.focusOn(open)
		if err == nil && x.current.analysis == known {
			err = x.try(x.nextBatch(open))
		}
		if err != nil && !errors.Is(err, errReloaded) {
			return err
		}
	}
}

// eligible reports whether a finding's fix may be tried now. If it never may, it records why.
func (x *fixer) eligible(f finding.Finding) bool {
	id := f.ID()
	_, refused := x.refused[id]
	_, provedUnsafe := x.provedUnsafe[id]
	if refused || !x.unsafe && (!f.Fix.Safe || provedUnsafe) {
		return false
	}
	if x.timesFixed[id] >= mostRepeats {
		x.refused[id] = "another fix undoes it"
		return false
	}
	for _, e := range f.Fix.Edits {
		if err := x.checkWrite(e.Path()); err != nil {
			x.refused[id] = err.Error()
			return false
		}
	}
	return true
}

func (x *fixer) checkWrite(path string) error {
	if _, changed := x.current.changes[path]; changed {
		return nil
	}
	if err := x.first.graph.CheckWrite(path); err != nil {
		return fmt.Errorf("it would write %s, but %w", x.first.relative(path), err)
	}
	if x.options.Writable == nil {
		return nil
	}
	return x.options.Writable(x.first.graph.Workspace, path)
}

// errReloaded ends a trial early: more roots had to be loaded, so its findings are out of date.
var errReloaded = errors.New("the trial must start again")

// try applies the batch, or rules out or keeps apart some of its fixes.
func (x *fixer) try(batch []finding.Finding) error {
	t := &trial{fixer: x, batch: batch, next: x.current}
	if err := t.apply(batch); err != nil {
		return err
	}
	before, after := countByID(x.current.shown), countByID(t.next.shown)
	useless := finding.Filter(batch, func(f finding.Finding) bool { return after[f.ID()] >= before[f.ID()] })
	if len(useless) > 0 && len(batch) > 1 {
		return x.try(useless[:1])
	} else if len(useless) > 0 {
		x.refuse(useless[0], "it would not remove the fault")
		return nil
	}
	harms, err := t.followUp(before)
	switch {
	case err != nil:
		return err
	case len(harms) > 0:
		x.blame(harms)
	default:
		t.accept(before)
	}
	return nil
}

func (t *trial) apply(fixes []finding.Finding) error {
	next, store := t.next.with(fixes)
	var err error
	next.analysis, err = t.analyseReaders(store, load.Readers{Of: t.focus})
	t.next = next
	return err
}

// followUp fixes the errors that a batch has caused, since only the end result counts. It returns the harm that stays.
func (t *trial) followUp(before map[finding.ID]int) ([]harm, error) {
	for round := 0; ; round++ {
		harms, err := t.harms()
		hasErrors := map[rootKey]bool{}
		for _, h := range harms {
			hasErrors[h.root] = hasErrors[h.root] || h.causesErrors
		}
		// A verdict on a module may depend on which of its callers are loaded, so errors count only between equal loads.
		if slices.Contains(slices.Collect(maps.Values(hasErrors)), true) && !slices.Equal(t.current.readersOf, t.focus) {
			return nil, cmp.Or(err, t.reload(), errReloaded)
		}
		fixes := pickBatch(t.next.shown, func(f finding.Finding) bool {
			mayHelp := len(harms) > 0 && (before[f.ID()] == 0 || f.Severity == finding.Error)
			if !mayHelp {
				return false
			}
			readers := slices.Collect(maps.Keys(t.next.roots().readers(f)))
			return slices.ContainsFunc(readers, func(key rootKey) bool { return hasErrors[key] }) && t.eligible(f)
		})
		if err != nil || len(fixes) == 0 || round == mostFollowUps {
			return harms, err
		}
		if !t.next.hasReadersOf(pathsOf(fixes)) {
			return nil, cmp.Or(t.focusOn(fixes), errReloaded)
		}
		if err := t.apply(fixes); err != nil {
			return nil, err
		}
	}
}

func (t *trial) accept(before map[finding.ID]int) {
	after := countByID(t.next.shown)
	for _, f := range t.current.shown {
		// The later analysis lacks the findings outside the focus too.
		if before[f.ID()] > 0 && after[f.ID()] == 0 && t.next.hasReadersOf([]string{f.Dir}) {
			t.timesFixed[f.ID()]++
			delete(before, f.ID())
		}
	}
	applied := t.applied()
	for i, f := range applied {
		fix := *f.Fix
		fix.Safe = fix.Safe && (!t.unsafe || !t.blamed[f.ID()])
		fix.ByHand = finding.JoinTasks(fix.ByHand, t.firstTasks[f.ID()])
		applied[i].Fix = &fix
	}
	t.addTasks()

	// A fix that harmed a root may be harmless now that the root has changed. A second run would find that out.
	for _, change := range t.actual.changes() {
		if len(change.fixes) > 0 && !t.unsafe {
			maps.DeleteFunc(t.provedUnsafe, func(_ finding.ID, h harm) bool { return h.root.dir == change.after.Dir })
		}
	}
	t.current, t.focus = t.next, nil
}

// blame rules out each fix that is the only suspect of a harm, and splits the suspects of other harms.
func (x *fixer) blame(harms []harm) {
	handled := map[finding.ID]bool{}
	slices.SortStableFunc(harms, func(a, b harm) int { return len(a.suspects) - len(b.suspects) })
	for _, h := range harms {
		ids := idsOf(h.suspects)
		if slices.ContainsFunc(ids, func(id finding.ID) bool { return handled[id] }) {
			continue
		}
		for _, id := range ids {
			handled[id] = true
		}
		switch {
		case len(ids) > 1:
			x.split(ids)
		case x.unsafe:
			x.refuse(h.suspects[0], h.String())
		default:
			x.provedUnsafe[ids[0]], x.blamed[ids[0]] = h, true
		}
	}
}

// refuse rules out a finding's fix, for the other findings that share it too.
func (x *fixer) refuse(f finding.Finding, reason string) {
	x.refused[f.ID()] = reason
	for _, other := range x.current.shown {
		if other.Fix == f.Fix {
			x.refused[other.ID()] = reason
		}
	}
}
