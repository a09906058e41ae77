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

// bases keeps the base of the last run, for as long as the repository and the working tree stay as they are.
type bases struct {
	mutex     sync.Mutex
	top, name string
	revision  *git.Revision
	base      *history.Base
}

var errNoRepository = errors.New("the files are not in a Git repository; check a clone, or use --state instead")

// open returns the base that a name stands for in the repository at top.
func (b *bases) open(work *vfs.Store, top, name string) (*history.Base, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.revision == nil || b.top != top || b.name != name {
		revision, err := git.Open(top, name)
		if err != nil {
			return nil, err
		}
		b.top, b.name, b.revision, b.base = top, name, revision, nil
	}
	if b.base == nil {
		b.base = history.NewBase(b.revision, work)
	}
	return b.base, nil
}

// refresh forgets what is out of date, and reports whether the repository has changed.
func (b *bases) refresh(filesChanged bool) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	outdated := b.revision != nil && b.revision.Outdated()
	if outdated {
		b.revision = nil
	}
	if outdated || filesChanged {
		b.base = nil
	}
	return outdated
}

// Base returns the base of a request, or nil if it has none. The settings nearest to all that it selects decide.
// Its Store and Cache let a caller check the files as they were. The error gives the cause and the remedy.
func (s *Session) Base(request Request) (*history.Base, error) {
	dir := request.WorkDir
	if selected := request.selected(); len(selected) > 0 {
		dir = vfs.CommonDir(selected)
	}
	dir = s.store.ResolveAsFarAsPossible(dir)
	nearest := settings.NewTree(s.store.With(request.Overlay), request.ReadSettings, request.Settings).For(dir)
	name := cmp.Or(nearest.Base, request.DefaultBase, settings.NoBase)
	if name == settings.NoBase {
		return nil, nil
	}
	top, inRepository := s.store.GitTop(dir)
	if !inRepository {
		return nil, fmt.Errorf("cannot compare with a base: %w", errNoRepository)
	}
	base, err := s.bases.open(s.store, top, name)
	if err != nil {
		return nil, fmt.Errorf("cannot compare with a base: %w", err)
	}
	return base, nil
}

// startComparison opens the base while the caller loads the working tree. It returns the rest of the work.
func (s *Session) startComparison(request Request) func(*wiring.Graph) (*history.Comparison, error) {
	open := sync.OnceValues(func() (*history.Base, error) { return s.Base(request) })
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
		})
		if err == nil && baseErr != nil {
			skipped := finding.Skipped{Path: g.Repository, Kind: finding.SkippedComparison, Reason: baseErr.Error()}
			comparison.Skipped = append(comparison.Skipped, skipped)
		}
		return comparison, err
	}
}
