package load

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// tofuUse says how a module uses what only OpenTofu has. In a tree of modules the greatest value counts.
type tofuUse int

const (
	noTofu tofuUse = iota
	// tofuOnly is a .tofu file or a provider block with for_each.
	tofuOnly
	// bothEngines is x.tf beside x.tofu: the authors support both engines.
	bothEngines
)

func (set *fileSet) tofuUse() tofuUse {
	use := noTofu
	for _, file := range set.files {
		shared := configs.SharedName(file.Name)
		if shared == "" {
			continue
		}
		if slices.ContainsFunc(set.files, func(other configs.File) bool { return other.Name == shared }) {
			return bothEngines
		}
		use = tofuOnly
	}
	return use
}

// chosenEngine returns the engine of the settings, or "".
func (l *loader) chosenEngine() addrs.Engine {
	if l.request.Settings.Engine == addrs.AutoEngine {
		return ""
	}
	return l.request.Settings.Engine
}

// engines decides which engines a root is checked for, and whether that is a guess.
func (l *loader) engines(set *fileSet) (engines []addrs.Engine, guessed bool) {
	if shown := l.shownEngines(set); len(shown) > 0 {
		return shown, false
	}
	if l.request.Alone {
		return addrs.Engines, true // the rest of the repository could point to either
	}
	return []addrs.Engine{l.commonEngine()}, true
}

// shownEngines returns the engines that a root shows. The evidence nearest to the root wins.
func (l *loader) shownEngines(set *fileSet) []addrs.Engine {
	only := func(e addrs.Engine) []addrs.Engine { return []addrs.Engine{e} }
	switch {
	case l.chosenEngine() != "":
		return only(l.chosenEngine())
	case set.unit != nil && set.unit.Engine != "":
		return only(set.unit.Engine)
	case len(set.files) > 0 && len(configs.SelectFiles(set.files, addrs.Terraform)) == 0:
		return only(addrs.OpenTofu)
	}
	if writer := l.lockWriter(set.dir); writer != "" {
		return only(writer)
	}
	for _, dir := range vfs.Upwards(l.Repository, set.dir) {
		if pinned := l.pinnedIn(dir); len(pinned) > 0 {
			return pinned
		}
	}
	switch l.signsOf(set).tofu {
	case bothEngines:
		return addrs.Engines
	case tofuOnly:
		return only(addrs.OpenTofu)
	}
	return nil
}

// lockWriter returns the engine that wrote a directory's lock file, or "".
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

// commonEngine returns the engine that most of the repository's directories point to.
func (l *loader) commonEngine() addrs.Engine {
	if l.repositoryEngine != "" {
		return l.repositoryEngine
	}
	votes := map[addrs.Engine]int{}
	for _, dir := range l.index.dirs {
		if l.listDirectory(dir).tofuUse() == tofuOnly {
			votes[addrs.OpenTofu]++
		}
		for _, e := range append(l.pinnedIn(dir), l.lockWriter(dir)) {
			votes[e]++
		}
	}
	for _, unit := range l.AllUnits {
		votes[unit.Engine]++
	}
	l.repositoryEngine = addrs.Terraform
	if votes[addrs.OpenTofu] > votes[addrs.Terraform] {
		l.repositoryEngine = addrs.OpenTofu
	}
	return l.repositoryEngine
}

// signs is what a module and all that it calls show of the engine and the version they were written for.
type signs struct {
	tofu                            tofuUse
	hasProviderSource, legacySyntax bool
}

func (l *loader) signsOf(set *fileSet) signs {
	if set.signs != nil {
		return *set.signs
	}
	first, last := set.modules[0], set.modules[len(set.modules)-1]
	s := &signs{set.tofuUse(), last.MayHide("required_providers"), last.HasLegacySyntax}
	set.signs = s // before the callees, which may form a loop
	for _, config := range first.MergedProviderBlocks {
		if config.ForEach != nil && config.Alias != "" {
			s.tofu = max(s.tofu, tofuOnly)
		}
	}
	for _, entry := range last.RequiredProviders {
		s.hasProviderSource = s.hasProviderSource || entry.Source != nil
	}
	for _, dir := range set.callees {
		callee := l.signsOf(l.fileSet(dir))
		s.tofu = max(s.tofu, callee.tofu)
		s.hasProviderSource = s.hasProviderSource || callee.hasProviderSource
		s.legacySyntax = s.legacySyntax || callee.legacySyntax
	}
	return *s
}

// isLegacy reports whether a tree was written for Terraform before 0.13, which had no source addresses.
func (l *loader) isLegacy(set *fileSet) bool {
	s := l.signsOf(set)
	looksOld := s.legacySyntax && !s.hasProviderSource && !l.Store.Has(set.dir, configs.LockFileName)
	return looksOld || l.excludes013(set.modules[len(set.modules)-1].RequiredVersionTexts())
}

// excludes013 reports whether required_version constraints admit no version from 0.13 on.
func (l *loader) excludes013(constraints []string) bool {
	key := strings.Join(constraints, ",")
	if _, seen := l.before013[key]; !seen {
		l.before013[key] = len(constraints) > 0 && !addrs.EngineAdmits(constraints, "0.13.0")
	}
	return l.before013[key]
}
