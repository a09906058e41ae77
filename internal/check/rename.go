package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor/rename"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Renaming is a rename.Name or a rename.Source.
type Renaming interface {
	Plan(rename.Roots) (*rename.Plan, error)
	// Review is given each root before and after the edits. It refuses what was not asked for.
	Review(before, after *wiring.Root, rebindings []wiring.Rebinding) ([]finding.Task, error)
	// KeepsState reports whether a state must work afterwards as it is.
	KeepsState() bool
}

// Renamed is the outcome of a rename that has passed its trial. Nothing is written yet.
type Renamed struct {
	// Changes is in order of path. It is not masked.
	Changes []text.Change
	// Leftovers holds the comments, documents and templates that still have the old text.
	Leftovers []text.Range
	// Unseen has a sentence for each possible user of the old text that a forced rename has passed over.
	Unseen []string
	// Result has the mask, what was not seen and what is left to do by hand, but no findings.
	Result *Result
}

// Rename plans a rename in what the request selects, and tries it on every root that reads an edited file.
// It must come out the same without the files that Git ignores. The error says why it must not be done. Files are checked as by OnDisk.
func (s *Session) Rename(request Request, renaming Renaming) (*Renamed, error) {
	here := s.newSearch(request)
	renamed, err := here.rename(renaming)
	if err != nil {
		return nil, err
	}
	var ignored []string
	for _, m := range here.roots.Modules() {
		ignored = append(ignored, ignoredFiles(here.roots.Workspace, m)...)
	}
	if len(ignored) == 0 {
		return renamed, nil
	}
	clone := s.newSearch(request)
	clone.store = clone.store.Without(ignored)
	inClone, err := clone.rename(renaming)
	if err == nil && !slices.EqualFunc(renamed.Changes, inClone.Changes, sameChange) {
		err = errors.New("it would take other edits. Move what Git ignores aside first")
	}
	if err != nil {
		return nil, fmt.Errorf("in a fresh clone, which lacks %s, %w", slices.Min(ignored), err)
	}
	return renamed, nil
}

func sameChange(a, b text.Change) bool {
	return a.Path() == b.Path() && bytes.Equal(a.After(), b.After())
}

// rename is Rename for the files that the search reads.
func (x *search) rename(renaming Renaming) (*Renamed, error) {
	var plan *rename.Plan
	var unseen []string
	var byHand []finding.Task
	err := x.widen(func(roots rename.Roots) (paths []string, err error) {
		if plan, err = renaming.Plan(roots); err != nil {
			return nil, err
		}
		unseen, byHand = append(unseen, plan.Unseen...), append(byHand, plan.ByHand...) // a later load lacks what does not change
		return plan.Paths(), nil
	})
	if err != nil {
		return nil, err
	}
	w := x.roots.Workspace
	renamed := &Renamed{Changes: tidy(w.Store, plan.Edits), Leftovers: plan.Leftovers}
	overlay := vfs.Overlay{}
	for _, change := range text.Changes(plan.Edits) {
		if err := checkChange(w, change); err != nil {
			return nil, err
		}
	}
	for _, change := range renamed.Changes {
		overlay[change.Path()] = vfs.NewFile(change.Path(), change.After())
	}
	for _, path := range plan.Paths() {
		if dir, isRead := w.OldReaders[path]; isRead {
			return nil, fmt.Errorf("%s reads the same files, and is not checked, since it is written for Terraform before 0.13", dir)
		}
	}
	renamed.Result, err = x.try(renaming, overlay)
	if err != nil {
		return nil, err
	}
	for _, cause := range slices.Compact(slices.Sorted(slices.Values(unseen))) {
		renamed.Unseen = append(renamed.Unseen, renamed.Result.Mask.Text(cause))
	}
	if _, isName := renaming.(rename.Name); isName { // a remote module has names of its own
		renamed.Result.Skipped = slices.DeleteFunc(renamed.Result.Skipped, func(s finding.Skipped) bool { return s.Kind == finding.SkippedRemote })
	}
	renamed.Result.ByHand = renamed.Result.Mask.Tasks(finding.JoinTasks(renamed.Result.ByHand, byHand))
	return renamed, nil
}

// References returns every spot that writes the alias or local name at a cursor, or nil if it is on neither.
func (s *Session) References(request Request, cursor rename.Cursor) (found *rename.References, err error) {
	err = s.newSearch(request).widen(func(roots rename.Roots) ([]string, error) {
		if found = rename.ReferencesAt(roots, cursor); found == nil {
			return nil, nil
		}
		return found.Paths, nil
	})
	return found, err
}

func checkChange(w *load.Workspace, change text.Change) error {
	path := change.Path()
	var cause error
	switch {
	case !change.Valid():
		cause = errors.New("the modules that read it need different edits")
	case w.IsRemote(path):
		cause = errors.New("it belongs to a remote module")
	case configs.IsGenerated(change.Before):
		cause = errors.New("another tool generates it")
	case w.Settings.Excludes(path):
		cause = errors.New("the settings exclude it")
	default:
		if cause = w.CheckWrite(path); cause == nil {
			return OnDisk(w, path)
		}
	}
	return fmt.Errorf("it would write %s, but %w", path, cause)
}

// A search loads the selected roots, and those that read what a rename would change.
type search struct {
	session *Session
	request Request
	store   *vfs.Store
	readers load.Readers
	roots   rename.Roots
	// selected is the first load, of all that the request selects. Later ones have only the readers.
	selected *load.Workspace
	// otherEngines holds the engines under which some root reads files that it does not read under its own.
	otherEngines []addrs.Engine
}

func (s *Session) newSearch(request Request) *search {
	request.Settings.Base = settings.NoBase
	return &search{session: s, request: request, store: s.store.With(request.Overlay)}
}

// under returns the request for one engine, or for each root's own if that is "".
func (x *search) under(e addrs.Engine) Request {
	request := x.request
	if e != "" {
		request.Settings.Engine = e
	}
	return request
}

// widen loads the selected roots, and then every root that reads a path which pathsFor returns, in fixtures too.
// It repeats that until the further roots bring no further paths.
func (x *search) widen(pathsFor func(rename.Roots) ([]string, error)) error {
	for {
		if err := x.load(); err != nil {
			return err
		}
		x.selected = cmp.Or(x.selected, x.roots.Workspace)
		paths, err := pathsFor(x.roots)
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.readers.Of, paths))))
		if err != nil || len(all) == len(x.readers.Of) {
			return err
		}
		x.readers = load.Readers{Of: all, Earlier: x.selected, Unlisted: true}
	}
}

func (x *search) load() error {
	loaded, err := x.session.load(x.request, x.store, x.readers)
	if err != nil {
		return err
	}
	own := wiring.Build(loaded).Roots
	x.roots, x.otherEngines = rename.Roots{Workspace: loaded, All: own}, nil
	for _, e := range addrs.Engines {
		wanted := wantedUnder(e, own)
		if len(wanted) == 0 {
			continue
		}
		if loaded, err = x.session.load(x.under(e), x.store, x.readers); err != nil {
			return err
		}
		x.otherEngines = append(x.otherEngines, e)
		for _, root := range wiring.Build(loaded).Roots {
			if wanted[rootKeyOf(root)] {
				x.roots.All = append(x.roots.All, root)
			}
		}
	}
	return nil
}

// wantedUnder returns the roots that are not loaded under an engine, although only that engine reads some of their files.
func wantedUnder(e addrs.Engine, roots []*wiring.Root) map[rootKey]bool {
	wanted, hasUnread := map[rootKey]bool{}, map[*wiring.Module]bool{}
	for _, root := range roots {
		for _, m := range root.Modules {
			if _, seen := hasUnread[m]; !seen && m.Engine != e && !m.Installed {
				files := configs.ListFiles(m.Graph.Store, m.Dir)
				hasUnread[m] = len(configs.SelectFiles(files, m.Engine)) < len(files)
			}
			if hasUnread[m] {
				wanted[rootKey{root.Dir, e, root.Branch()}] = true
			}
		}
	}
	for _, root := range roots {
		delete(wanted, rootKeyOf(root))
	}
	return wanted
}
