package check

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

const (
	// mostFollowUps bounds the rounds in which later fixes may repair what a fix has broken.
	mostFollowUps = 12
	// mostReturns bounds how often a fault may come back, should two fixes undo each other.
	mostReturns = 2
)

// A fixer applies fixes in memory until none is left that does no harm.
type fixer struct {
	session *Session
	request Request
	options FixOptions
	current *state
	// edited holds the files of the fixes tried so far. Every root that reads one is judged, however little the request selects.
	edited []string

	// unsafe is set once the safe fixes have reached their fixed point and the others may follow.
	unsafe bool
	// demoted holds the fixes that claim to be safe and proved not to be; refused those that cannot be applied.
	demoted map[identity]bool
	refused map[identity]Refusal
	fixed   map[identity]int
	// trials counts down the analyses that may still be made. It is negative when there is no limit.
	trials int
}

func (s *Session) newFixer(request Request, options FixOptions, start *analysis) *fixer {
	return &fixer{
		session: s, request: request, options: options, trials: -1,
		current: &state{analysis: start, changes: map[string]text.Change{}},
		demoted: map[identity]bool{}, refused: map[identity]Refusal{}, fixed: map[identity]int{},
	}
}

func (x *fixer) run() error {
	for {
		batch := pickBatch(x.current.shown, func(f finding.Finding) bool {
			return (x.options.Only == nil || x.options.Only(f)) && x.eligible(f)
		})
		switch {
		case len(batch) > 0 && x.trials != 0:
			err := x.try(batch)
			if errors.Is(err, errUnjudged) {
				err = x.widen()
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

func (x *fixer) eligible(f finding.Finding) bool {
	id := identityOf(f)
	if _, refused := x.refused[id]; refused || !x.unsafe && (!f.Fix.Safe || x.demoted[id]) {
		return false
	}
	if x.fixed[id] >= mostReturns {
		x.refused[id] = Refusal{f, "another fix undoes it"}
		return false
	}
	for _, e := range f.Fix.Edits {
		if _, created := x.current.changes[e.Path()]; x.options.Writable != nil && !created {
			if err := x.options.Writable(x.current.graph.Repository, e.Path()); err != nil {
				x.refused[id] = Refusal{f, err.Error()}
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
	before, after := countIdentities(x.current.shown), countIdentities(next.shown)
	idle := slices.DeleteFunc(slices.Clone(batch), func(f finding.Finding) bool { return after[identityOf(f)] < before[identityOf(f)] })
	if len(idle) > 0 && len(batch) > 1 {
		return x.try(idle[:1])
	} else if len(idle) > 0 {
		x.refused[identityOf(idle[0])] = Refusal{idle[0], "it would not remove the fault"}
		return nil
	}
	next, harmed, err := x.followUp(next, before)
	if err != nil {
		return err
	}
	if len(harmed) == 0 {
		x.accept(next, before)
		return nil
	}
	if x.blame(batch, harmed) {
		return nil
	}
	return x.try(batch[:(len(batch)+1)/2])
}

// followUp goes on fixing what a batch has newly broken, since only the fixed point counts.
func (x *fixer) followUp(next *state, before map[identity]int) (*state, []harm, error) {
	for round := 0; ; round++ {
		harmed := harms(x.current.analysis, next.analysis, !x.unsafe)
		if !slices.ContainsFunc(harmed, func(h harm) bool { return !h.rebound }) || round == mostFollowUps {
			return next, harmed, nil
		}
		batch := pickBatch(next.shown, func(f finding.Finding) bool {
			isNew := before[identityOf(f)] == 0 || f.Severity == finding.Error
			return isNew && x.eligible(f) && slices.ContainsFunc(harmed, func(h harm) bool { return reaches(h.root, f.Fix) })
		})
		if len(batch) == 0 {
			return next, harmed, nil
		}
		var err error
		if next, err = x.apply(next, batch); err != nil {
			return nil, nil, err
		}
	}
}

// errUnjudged ends a trial that edits a file whose roots the current state may lack.
var errUnjudged = errors.New("more roots must be judged first")

// editsMore notes the files that the findings' fixes edit, and reports whether the current state may lack a root of one.
func (x *fixer) editsMore(findings []finding.Finding) bool {
	if x.request.Alone || x.current.graph.Whole {
		return false
	}
	known := len(x.edited)
	for _, f := range findings {
		for i := 0; f.Fix != nil && i < len(f.Fix.Edits); i++ {
			x.edited = append(x.edited, f.Fix.Edits[i].Path())
		}
	}
	slices.Sort(x.edited)
	x.edited = slices.Compact(x.edited)
	return len(x.edited) > known
}

func (x *fixer) widen() (err error) {
	x.current.analysis, err = x.session.analyse(x.request, x.current.graph.Store, x.edited...)
	return err
}

func (x *fixer) apply(from *state, batch []finding.Finding) (*state, error) {
	if x.editsMore(batch) {
		return nil, errUnjudged
	}
	if x.trials > 0 {
		x.trials--
	}
	next, store := from.with(batch)
	var err error
	next.analysis, err = x.session.analyse(x.request, store, x.edited...)
	return next, err
}

func (x *fixer) accept(next *state, before map[identity]int) {
	after := countIdentities(next.shown)
	for id := range maps.Keys(before) {
		if after[id] == 0 {
			x.fixed[id]++
		}
	}
	for i := len(x.current.applied); i < len(next.applied); i++ {
		if f := &next.applied[i]; x.demoted[identityOf(*f)] {
			f.Fix = &finding.Fix{Title: f.Fix.Title, Edits: f.Fix.Edits}
		}
	}
	x.current = next
}

// blame rules out each fix that alone can have harmed a root, and reports whether there was one.
func (x *fixer) blame(batch []finding.Finding, harmed []harm) bool {
	blamed := false
	for _, h := range harmed {
		suspects := batch
		if len(batch) > 1 {
			suspects = slices.DeleteFunc(slices.Clone(batch), func(f finding.Finding) bool { return !reaches(h.root, f.Fix) })
		}
		if len(suspects) != 1 {
			continue
		}
		if blamed = true; !x.unsafe {
			x.demoted[identityOf(suspects[0])] = true
			continue
		}
		dir, _ := filepath.Rel(x.current.graph.Repository, h.root.Dir)
		x.refused[identityOf(suspects[0])] = Refusal{suspects[0], fmt.Sprintf("it would leave the root %q with more errors", filepath.ToSlash(dir))}
	}
	return blamed
}
