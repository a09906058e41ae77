package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// start makes the first analysis of a run. Under OnlyNew it also checks the base, and leaves what it finds there
// in the request, for the analyses that try fixes. The caller must call finish once those are done.
func (s *Session) start(request *Request) (*analysis, error) {
	a, err := s.analyse(*request, s.store.With(request.Overlay))
	if err != nil || !request.OnlyNew || a.history.Base == nil || len(a.shown) == 0 {
		return a, err
	}
	request.old, err = s.checkBase(*request, a)
	if err != nil {
		a.finish()
		return nil, fmt.Errorf("cannot check the base: %w", err)
	}
	a.leaveOut(request.old)
	return a, nil
}

// finish ends the process through which a run has read the files of the base.
func (a *analysis) finish() {
	if a.history.Base != nil {
		a.history.Base.Close()
	}
}

// leaveOut takes the old findings from those that are shown.
func (a *analysis) leaveOut(old *oldFindings) {
	all := len(a.shown)
	a.shown = old.newIn(a)
	a.leftOut = all - len(a.shown)
	if len(a.shown) > 0 {
		a.history.Skipped = append(a.history.Skipped, old.unseen...)
	}
}

// checkBase returns the findings that the base has wherever those of an analysis may have been.
func (s *Session) checkBase(request Request, now *analysis) (*oldFindings, error) {
	base, g := now.history.Base, now.graph
	store := base.Revision.Store(s.store, func(path string) bool {
		return (!request.UntrackedIsOld || g.Named[path]) && awaitsCommit(g.Workspace, base, path)
	})
	store = store.With(presentSettings(g, base))
	paths := slices.DeleteFunc(slices.Clone(request.Paths), func(path string) bool { return !store.Exists(path) })
	dirs := slices.DeleteFunc(slices.Concat(request.Dirs, formerDirs(now, store)), func(dir string) bool {
		return !store.IsDir(dir) || slices.ContainsFunc(paths, func(path string) bool { return vfs.Within(path, dir) })
	})
	if len(paths)+len(dirs) == 0 {
		return &oldFindings{store: store}, nil
	}
	loaded, err := load.Load(load.Request{
		Store: store, Cache: &load.Cache{}, Settings: settings.NewTree(store, lenient(request.ReadSettings), request.Settings),
		WorkDir: g.Repository, Paths: paths, Dirs: dirs, Alone: request.Alone, SkipSnippets: request.SkipSnippets,
		Present: g.Workspace,
	})
	if err != nil {
		return nil, err
	}
	then := &analysis{graph: wiring.Build(loaded)}
	states := history.Request{State: request.State, Paths: request.selected(), Cache: &history.Cache{}}
	then.history, err = history.Compare(then.graph, states)
	if err != nil { // the state belongs to a root that the base lacks
		then.history = &history.Comparison{}
	}
	then.judge(s.rules)
	return newOldFindings(then, unseenInBase(then.graph, now)), nil
}

// awaitsCommit reports whether a file that Git does not track is a part of the change. These are not, and so count
// as a part of the base too: what Git ignores, what lies in a submodule, and what an engine has written.
func awaitsCommit(w *load.Workspace, base *history.Base, path string) bool {
	isLocalLock := filepath.Base(path) == configs.LockFileName && base.Had(filepath.Dir(path))
	if w.IsDownload(path) || isLocalLock || filepath.Ext(path) == ".tfstate" {
		return false
	}
	top, _ := w.Store.GitTop(filepath.Dir(path))
	return top == w.Repository && !w.GitIgnores(path, false)
}

// presentSettings returns the settings files of the working tree. The base is judged under them,
// so that the change which adds tfwire's settings, or turns on a rule, makes no old fault new.
func presentSettings(g *wiring.Graph, base *history.Base) vfs.Overlay {
	overlay := vfs.Overlay{}
	for dir := range g.Scope {
		for _, above := range vfs.Upwards(g.Repository, dir) {
			path := filepath.Join(above, settings.FileName)
			if overlay[path] != nil || !g.Store.Has(above, settings.FileName) || !base.Had(above) {
				continue
			}
			if file, err := g.Store.Read(path); err == nil {
				overlay[path] = vfs.NewFile(path, file.Bytes)
			}
		}
	}
	return overlay
}

// lenient takes a settings file with a fault for an empty one, since nobody can mend that of the base.
func lenient(read settings.Reader) settings.Reader {
	if read == nil {
		return nil
	}
	return func(store *vfs.Store, path string) (settings.Settings, error) {
		if valid, err := read(store, path); err == nil {
			return valid, nil
		}
		return settings.Settings{}, nil
	}
}

// formerDirs returns the directories in which the base may have the findings of an analysis.
// One in a new file may have come from any file that is gone.
func formerDirs(now *analysis, base *vfs.Store) (dirs []string) {
	inNewFile := false
	for _, f := range now.shown {
		dirs = append(dirs, f.Dir)
		inNewFile = inNewFile || !lists(base, f.Range.File.Path)
	}
	if inNewFile {
		for path := range now.history.Base.Files() {
			if !lists(now.graph.Store, path) && isWalked(now.graph.Repository, filepath.Dir(path)) {
				dirs = append(dirs, filepath.Dir(path))
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// isWalked reports whether the search for modules enters a directory of that name and place.
func isWalked(repository, dir string) bool {
	names := strings.Split(strings.TrimPrefix(dir, repository), string(filepath.Separator))
	return !slices.ContainsFunc(names[1:], load.SkipsDir)
}

// unseenInBase lists what has kept the rules from finding faults in the base, and no longer does.
func unseenInBase(then *wiring.Graph, now *analysis) (unseen []finding.Skipped) {
	add := func(path, cause string) {
		reason := cause + ", so old findings may be shown as new"
		skipped := finding.Skipped{Path: path, Kind: finding.SkippedComparison, Reason: reason}
		if !slices.Contains(unseen, skipped) {
			unseen = append(unseen, skipped)
		}
	}
	for _, m := range then.Modules {
		for _, file := range m.Files {
			path := file.Doc.File.Path
			if file.Doc.Fault != nil && now.history.Base.Differs(now.graph.Store, path) {
				add(path, "it does not parse in the base")
			}
		}
	}
	askedNow := map[string]bool{}
	for _, source := range now.graph.RemoteSources {
		askedNow[source.Key()] = true
	}
	for _, source := range then.RemoteSources {
		if path := source.Range.File.Path; source.Found == nil && !askedNow[source.Key()] && !then.IsRemote(path) {
			add(path, "a remote module that it has in the base is not installed")
		}
	}
	for _, skipped := range then.Skipped {
		isJudgedNow := now.graph.Scope[skipped.Path] && !slices.Contains(now.graph.Skipped, skipped)
		if skipped.Kind == finding.SkippedLegacy && isJudgedNow {
			add(skipped.Path, "the base is written for Terraform before 0.13")
		}
	}
	return unseen
}
