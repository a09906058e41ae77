package workspace

import (
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
)

// tofuFiles says what OpenTofu's own extension shows of a file set. A greater value decides.
type tofuFiles int

const (
	noTofuFiles tofuFiles = iota
	// tofuOnly is a file, or a provider for_each, that only OpenTofu can use.
	tofuOnly
	// twins is x.tf beside x.tofu: the authors serve both engines.
	twins
)

func classify(names []string) tofuFiles {
	found := noTofuFiles
	for _, name := range names {
		if shared := module.SharedName(name); shared != "" && slices.Contains(names, shared) {
			return twins
		} else if shared != "" {
			found = tofuOnly
		}
	}
	return found
}

func (p *fileSet) tofuFiles() tofuFiles {
	names := make([]string, len(p.files))
	for i, member := range p.files {
		names[i] = member.Name
	}
	return classify(names)
}

// chosenEngine returns the engine of the settings, or "".
func (l *loader) chosenEngine() engine.Engine {
	if l.request.Settings.Engine == engine.AutoEngine {
		return ""
	}
	return l.request.Settings.Engine
}

// engines decides which engines a root is judged for.
func (l *loader) engines(p *fileSet) []engine.Engine {
	only := func(e engine.Engine) []engine.Engine { return []engine.Engine{e} }
	switch {
	case l.chosenEngine() != "":
		return only(l.chosenEngine())
	case p.unit != nil && p.unit.Engine != "":
		return only(p.unit.Engine)
	case len(p.files) > 0 && len(module.SelectFiles(p.files, engine.Terraform)) == 0:
		return only(engine.OpenTofu)
	}
	if writer := l.lockWriter(p.dir); writer != "" {
		return only(writer)
	}
	for _, dir := range l.upwards(p.dir) {
		if pinned := l.pinnedIn(dir); len(pinned) > 0 {
			return pinned
		}
	}
	switch l.treeShows(p) {
	case twins:
		return engine.Engines
	case tofuOnly:
		return only(engine.OpenTofu)
	}
	if l.request.Alone {
		return engine.Engines // the rest of the repository could show either
	}
	return only(l.repositoryShows())
}

func (l *loader) lockWriter(dir string) engine.Engine {
	if lock := l.lock(dir, engine.Terraform); lock != nil {
		return lock.Engine()
	}
	return ""
}

func (l *loader) lock(dir string, e engine.Engine) *module.LockFile {
	if !l.Store.Has(dir, module.LockFileName) {
		return nil
	}
	return module.NewLockFile(module.ReadFile(l.Store, dir, module.LockFileName), e)
}

// pinnedIn returns the engines that have a version file in a directory.
func (l *loader) pinnedIn(dir string) []engine.Engine {
	var pinned []engine.Engine
	for _, e := range engine.Engines {
		if l.Store.Has(dir, "."+string(e)+"-version") {
			pinned = append(pinned, e)
		}
	}
	return pinned
}

func (l *loader) treeShows(p *fileSet) tofuFiles {
	if shown, seen := l.shown[p]; seen {
		return shown
	}
	shown := p.tofuFiles()
	if slices.ContainsFunc(p.views[0].MergedProviderBlocks, func(c *module.ProviderConfig) bool { return c.ForEach != nil && c.Alias != "" }) {
		shown = max(shown, tofuOnly)
	}
	l.shown[p] = shown
	for _, dir := range p.callees {
		shown = max(shown, l.treeShows(l.fileSet(dir)))
	}
	l.shown[p] = shown
	return shown
}

// countRepository returns a function that gives the engine for which most directories show a sign.
func (l *loader) countRepository() func() engine.Engine {
	return sync.OnceValue(func() engine.Engine {
		signs := map[engine.Engine]int{}
		for _, dir := range l.index.dirs {
			entries, _ := l.Store.List(dir)
			var names []string
			for _, entry := range entries {
				if module.IsConfigFile(entry.Name) {
					names = append(names, entry.Name)
				}
			}
			if classify(names) == tofuOnly {
				signs[engine.OpenTofu]++
			}
			for _, e := range append(l.pinnedIn(dir), l.lockWriter(dir)) {
				signs[e]++
			}
		}
		for _, unit := range l.AllUnits {
			signs[unit.Engine]++
		}
		if signs[engine.OpenTofu] > signs[engine.Terraform] {
			return engine.OpenTofu
		}
		return engine.Terraform
	})
}
