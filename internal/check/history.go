package check

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// bases keeps each base, or the reason why it cannot be read, for as long as its repository stays as it is.
type bases struct {
	mutex  sync.Mutex
	opened map[baseName]*openedBase
}

// A baseName is a revision of the repository at top. Top is "" outside a repository.
type baseName struct {
	top, revision string
	tipWillDo     bool
}

// An openedBase has either a revision or a failure. Its base is dropped whenever the working tree changes.
type openedBase struct {
	revision *git.Revision
	failure  error
	base     *history.Base
}

var errNoRepository = errors.New("the files are not in a Git repository; check a clone, or use --state instead")

// open returns the base that a name stands for, or nil for settings.NoBase.
func (b *bases) open(work *vfs.Store, name baseName) (*history.Base, error) {
	if name.revision == settings.NoBase {
		return nil, nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	opened := b.opened[name]
	if opened == nil {
		opened = &openedBase{failure: errNoRepository}
		if name.top != "" {
			open := git.Open
			if name.tipWillDo {
				open = git.OpenOrTip
			}
			opened.revision, opened.failure = open(name.top, name.revision)
		}
		if b.opened == nil {
			b.opened = map[baseName]*openedBase{}
		}
		b.opened[name] = opened
	}
	if opened.failure != nil {
		return nil, fmt.Errorf("cannot compare with a base: %w", opened.failure)
	}
	if opened.base == nil {
		opened.base = history.NewBase(opened.revision, work)
	}
	return opened.base, nil
}

func (o *openedBase) outdated() bool {
	if failure, fromGit := errors.AsType[*git.OpenError](o.failure); fromGit {
		return failure.Outdated()
	}
	return o.revision != nil && o.revision.Outdated()
}

// refresh forgets what is out of date, and reports whether a repository has changed.
func (b *bases) refresh(filesChanged bool) (changed bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for name, opened := range b.opened {
		if opened.outdated() {
			delete(b.opened, name)
			changed = true
		} else if filesChanged {
			opened.base = nil
		}
	}
	return changed
}

// Base returns the base of a request, or nil if it has none.
// Its Store and Cache let a caller check the files as they were. The error gives the cause and the remedy.
func (s *Session) Base(request Request) (*history.Base, error) {
	return s.bases.open(s.store, s.baseName(request))
}

func (s *Session) baseName(request Request) baseName {
	dir := request.WorkDir
	if selected := request.selected(); len(selected) > 0 {
		dir = vfs.CommonDir(selected)
	}
	dir = s.store.ResolveAsFarAsPossible(dir)
	tree := settings.NewTree(s.store.With(request.Overlay), request.ReadSettings, request.Settings)
	name := baseName{revision: cmp.Or(tree.For(cmp.Or(request.BaseFrom, dir)).Base, request.DefaultBase, settings.NoBase)}
	name.tipWillDo = request.TipWillDo
	if name.revision == settings.NoBase && request.OnlyNew {
		name.revision = git.Auto
	}
	if top, inRepository := s.store.GitTop(dir); inRepository {
		name.top = top
	}
	return name
}

// startComparison opens the base while the caller loads the working tree. It returns the rest of the work.
func (s *Session) startComparison(request Request) func(*wiring.Graph) (*history.Comparison, error) {
	name := s.baseName(request) // not beside the load, since Request.ReadSettings need not be safe for concurrent use
	open := sync.OnceValues(func() (*history.Base, error) { return s.bases.open(s.store, name) })
	go open() //nolint:errcheck // the second call gets the error
	return func(g *wiring.Graph) (*history.Comparison, error) {
		base, baseErr := open()
		if baseErr != nil && !request.BaseOptional {
			return nil, baseErr
		}
		if base != nil {
			defer base.Close()
		}
		comparison, err := history.Compare(g, history.Request{
			Base: base, State: request.State, Paths: request.selected(), Cache: &s.states,
			SkipLocalStates: request.SkipLocalStates,
		})
		if err == nil && baseErr != nil {
			skipped := finding.Skipped{Path: g.Repository, Kind: finding.SkippedComparison, Reason: baseErr.Error()}
			comparison.Skipped, comparison.BaseError = append(comparison.Skipped, skipped), baseErr
		}
		return comparison, err
	}
}
