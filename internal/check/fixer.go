package check

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

const (
	// mostFollowUps bounds the rounds in which later fixes may repair what a fix has broken.
	mostFollowUps = 12
	// mostRepeats bounds how often one fault is fixed, in case two fixes undo each other.
	mostRepeats = 2
)

// A fixer applies fixes in memory. It tries a batch of them, analyses the files again, and keeps the batch
// if no root is harmed. Otherwise it splits the batch until it finds the fix to leave out.
type fixer struct {
	session *Session
	request Request
	options FixOptions
	current *draft
	// edited lists the files of the fixes tried so far. Each root that reads one is analysed, even if not selected.
	edited []string
	// trialsLeft counts the analyses that may still be made.
	trialsLeft int

	// unsafe is set once no safe fix is left and the unsafe ones may follow.
	unsafe bool
	// provedUnsafe has the fixes that claim to be safe, but did harm when only safe fixes were allowed.
	provedUnsafe map[finding.ID]bool
	// refused says why a fix cannot be applied.
	refused    map[finding.ID]string
	timesFixed map[finding.ID]int
}

func (s *Session) newFixer(request Request, options FixOptions, start *analysis) *fixer {
	return &fixer{
		session: s, request: request, options: options, trialsLeft: math.MaxInt,
		current:      &draft{analysis: start, changes: map[string]text.Change{}},
		provedUnsafe: map[finding.ID]bool{}, refused: map[finding.ID]string{}, timesFixed: map[finding.ID]int{},
	}
}

func (x *fixer) run() error {
	for {
		batch := pickBatch(x.current.shown, func(f finding.Finding) bool {
			return (x.options.Only == nil || x.options.Only(f)) && x.eligible(f)
		})
		switch {
		case len(batch) > 0 && x.trialsLeft > 0:
			err := x.try(batch)
			if errors.Is(err, errMoreRoots) {
				err = x.loadMoreRoots()
			}
			if err != nil {
				return err
			}
		case x.options.Unsafe && !x.unsafe:
			x.unsafe = true
		default:
			return nil
		}
	}
}

// eligible reports whether a finding's fix may be tried now. If it never may, it records why.
func (x *fixer) eligible(f finding.Finding) bool {
	id := f.ID()
	if _, refused := x.refused[id]; refused || !x.unsafe && (!f.Fix.Safe || x.provedUnsafe[id]) {
		return false
	}
	if x.timesFixed[id] >= mostRepeats {
		x.refused[id] = "another fix undoes it"
		return false
	}
	for _, e := range f.Fix.Edits {
		if _, changed := x.current.changes[e.Path()]; x.options.Writable != nil && !changed {
			if err := x.options.Writable(x.current.graph.Repository, e.Path()); err != nil {
				x.refused[id] = err.Error()
				return false
			}
		}
	}
	return true
}

// try applies the batch, or a part of it, or rules out at least one of its fixes.
func (x *fixer) try(batch []finding.Finding) error {
	next, err := x.apply(x.current, batch)
	if err != nil {
		return err
	}
	before, after := countByID(x.current.shown), countByID(next.shown)
	useless := finding.Filter(batch, func(f finding.Finding) bool { return after[f.ID()] >= before[f.ID()] })
	if len(useless) > 0 && len(batch) > 1 {
		return x.try(useless[:1])
	} else if len(useless) > 0 {
		x.refused[useless[0].ID()] = "it would not remove the fault"
		return nil
	}
	next, harmed, err := x.followUp(next, before)
	switch {
	case err != nil:
		return err
	case len(harmed) == 0 && x.unsafe && len(batch) > 1 && hasNewError(x.current.analysis, next.analysis):
		// One fix may have added this error while another removed one, which leaves the count as it was.
		return x.try(batch[:(len(batch)+1)/2])
	case len(harmed) == 0:
		x.accept(next, before)
	case !x.blame(batch, harmed):
		return x.try(batch[:(len(batch)+1)/2])
	}
	return nil
}

func countByID(findings []finding.Finding) map[finding.ID]int {
	counts := map[finding.ID]int{}
	for _, f := range findings {
		counts[f.ID()]++
	}
	return counts
}

// followUp fixes the errors that a batch has caused, since only the end result counts. It returns the harm that stays.
func (x *fixer) followUp(next *draft, before map[finding.ID]int) (*draft, []harm, error) {
	for round := 0; ; round++ {
		harmed := harms(x.current.analysis, next.analysis, !x.unsafe)
		if !slices.ContainsFunc(harmed, func(h harm) bool { return h.moreErrors }) || round == mostFollowUps {
			return next, harmed, nil
		}
		batch := pickBatch(next.shown, func(f finding.Finding) bool {
			mayHelp := before[f.ID()] == 0 || f.Severity == finding.Error
			editsRoot := func(h harm) bool { return reaches(h.root, f.Fix) }
			return mayHelp && x.eligible(f) && slices.ContainsFunc(harmed, editsRoot)
		})
		if len(batch) == 0 {
			return next, harmed, nil
		}
		var err error
		next, err = x.apply(next, batch)
		if err != nil {
			return nil, nil, err
		}
	}
}

// errMoreRoots ends a trial early: it edits a file that may belong to roots which are not loaded yet.
var errMoreRoots = errors.New("more roots must be loaded first")

// addEditedFiles notes the files that the findings' fixes edit, and reports whether more roots must be loaded for them.
func (x *fixer) addEditedFiles(findings []finding.Finding) bool {
	if x.request.Alone || x.current.graph.Whole {
		return false
	}
	known := len(x.edited)
	for _, f := range findings {
		if f.Fix != nil {
			for _, e := range f.Fix.Edits {
				x.edited = append(x.edited, e.Path())
			}
		}
	}
	slices.Sort(x.edited)
	x.edited = slices.Compact(x.edited)
	return len(x.edited) > known
}

func (x *fixer) loadMoreRoots() (err error) {
	x.current.analysis, err = x.session.analyse(x.request, x.current.graph.Store, x.edited...)
	return err
}

func (x *fixer) apply(from *draft, batch []finding.Finding) (*draft, error) {
	if x.addEditedFiles(batch) {
		return nil, errMoreRoots
	}
	x.trialsLeft--
	next, store := from.with(batch)
	var err error
	next.analysis, err = x.session.analyse(x.request, store, x.edited...)
	return next, err
}

func (x *fixer) accept(next *draft, before map[finding.ID]int) {
	after := countByID(next.shown)
	for id := range before {
		if after[id] == 0 {
			x.timesFixed[id]++
		}
	}
	for i := len(x.current.applied); i < len(next.applied); i++ {
		if f := &next.applied[i]; x.provedUnsafe[f.ID()] {
			f.Fix = &finding.Fix{Title: f.Fix.Title, Edits: f.Fix.Edits, ByHand: f.Fix.ByHand}
		}
	}
	x.current = next
}

// blame rules out each fix that is the only one of its batch to edit a harmed root, and reports whether there was one.
func (x *fixer) blame(batch []finding.Finding, harmed []harm) bool {
	blamed := false
	for _, h := range harmed {
		suspects := finding.Filter(batch, func(f finding.Finding) bool { return len(batch) == 1 || reaches(h.root, f.Fix) })
		if len(suspects) != 1 {
			continue
		}
		blamed = true
		if id := suspects[0].ID(); x.unsafe {
			dir, _ := filepath.Rel(x.current.graph.Repository, h.root.Dir)
			x.refused[id] = fmt.Sprintf("it would leave the root %q with more errors", filepath.ToSlash(dir))
		} else {
			x.provedUnsafe[id] = true
		}
	}
	return blamed
}
