package load

import (
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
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
		if shared := configs.SharedName(name); shared != "" && slices.Contains(names, shared) {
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
func (l *loader) chosenEngine() addrs.Engine {
	if l.request.Settings.Engine == addrs.AutoEngine {
		return ""
	}
	return l.request.Settings.Engine
}

// engines decides which engines a root is judged for.
func (l *loader) engines(p *fileSet) []addrs.Engine {
	only := func(e addrs.Engine) []addrs.Engine { return []addrs.Engine{e} }
	switch {
	case l.chosenEngine() != "":
		return only(l.chosenEngine())
	case p.unit != nil && p.unit.Engine != "":
		return only(p.unit.Engine)
	case len(p.files) > 0 && len(configs.SelectFiles(p.files, addrs.Terraform)) == 0:
		return only(addrs.OpenTofu)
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
		return addrs.Engines
	case tofuOnly:
		return only(addrs.OpenTofu)
	}
	if l.request.Alone {
		return addrs.Engines // the rest of the repository could show either
	}
	return only(l.repositoryShows())
}

func (l *loader) lockWriter(dir string) addrs.Engine {
	if lock := l.lock(dir, addrs.Terraform); lock != nil {
		return lock.Engine()
	}
	return ""
}

func (l *loader) lock(dir string, e addrs.Engine) *configs.LockFile {
	if !l.Store.Has(dir, configs.LockFileName) {
		return nil
	}
	return configs.NewLockFile(configs.ReadFile(l.Store, dir, configs.LockFileName), e)
}

// pinnedIn returns the engines that have a version file in a directory.
func (l *loader) pinnedIn(dir string) []addrs.Engine {
	var pinned []addrs.Engine
	for _, e := range addrs.Engines {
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
	if slices.ContainsFunc(p.views[0].MergedProviderBlocks, func(c *configs.ProviderConfig) bool { return c.ForEach != nil && c.Alias != "" }) {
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
func (l *loader) countRepository() func() addrs.Engine {
	return sync.OnceValue(func() addrs.Engine {
		signs := map[addrs.Engine]int{}
		for _, dir := range l.index.dirs {
			entries, _ := l.Store.List(dir)
			var names []string
			for _, entry := range entries {
				if configs.IsConfigFile(entry.Name) {
					names = append(names, entry.Name)
				}
			}
			if classify(names) == tofuOnly {
				signs[addrs.OpenTofu]++
			}
			for _, e := range append(l.pinnedIn(dir), l.lockWriter(dir)) {
				signs[e]++
			}
		}
		for _, unit := range l.AllUnits {
			signs[unit.Engine]++
		}
		if signs[addrs.OpenTofu] > signs[addrs.Terraform] {
			return addrs.OpenTofu
		}
		return addrs.Terraform
	})
}
