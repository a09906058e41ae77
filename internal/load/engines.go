package load

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// chosenEngine returns the engine of a directory's settings, or "".
func (l *loader) chosenEngine(dir string) addrs.Engine {
	if e := l.Settings.For(dir).Engine; e != addrs.AutoEngine {
		return e
	}
	return ""
}

// engines decides which engines a root is checked for, and whether that is a guess.
func (l *loader) engines(set *fileSet) (engines []addrs.Engine, guessed bool) {
	if chosen := l.chosenEngine(set.dir); chosen != "" {
		return only(chosen), false
	}
	tree := slices.DeleteFunc(l.treeOf(set), func(module *fileSet) bool { return module.lacksSigns })
	root, fallback := evidence{l, set, tree}, only(addrs.Terraform)
	for _, sign := range engineSigns {
		switch shown := sign.shows(root); {
		case len(shown) == 1, len(shown) > 1 && sign.meansBoth:
			return shown, false
		case len(shown) > 1:
			fallback = shown
		}
	}
	if l.request.Alone {
		return addrs.Engines, true // the rest of the repository could point to either
	}
	if common := l.commonEngine(); common != "" {
		return only(common), true
	}
	return fallback, true
}

// only returns a list of one engine, or an empty one for "".
func only(e addrs.Engine) []addrs.Engine {
	if e == "" {
		return nil
	}
	return []addrs.Engine{e}
}

// treeOf returns a parsed file set, and then all that it calls, each once.
// Many roots may share a large tree, so it marks the sets that it has met instead of keeping a map of them.
func (l *loader) treeOf(root *fileSet) []*fileSet {
	l.treeWalks++
	tree := []*fileSet{root}
	root.metInWalk = l.treeWalks
	for i := 0; i < len(tree); i++ {
		for _, callee := range l.calleesOf(tree[i]) {
			if callee.metInWalk != l.treeWalks {
				callee.metInWalk, tree = l.treeWalks, append(tree, callee)
			}
		}
	}
	return tree
}

func (l *loader) calleesOf(set *fileSet) []*fileSet {
	for _, dir := range set.callees[len(set.calleeSets):] {
		set.calleeSets = append(set.calleeSets, l.fileSet(dir))
	}
	return set.calleeSets
}

// findCommonEngine returns the engine that more than half of the repository's roots show, or "".
// It loads the repository anew, since the answer must be the same whatever this request selects.
func (l *loader) findCommonEngine() addrs.Engine {
	// Where nothing shows OpenTofu, Terraform is the guess anyway.
	if l.request.census || !l.index.has(l.Repository) || !slices.ContainsFunc(l.index.dirs, l.mayShowOpenTofu) {
		return ""
	}
	request := l.request
	request.Present, request.GuessFrom = l.Workspace, nil
	request.Paths, request.Dirs, request.Readers, request.census = []string{l.Repository}, nil, Readers{}, true
	whole, err := Load(request)
	if err != nil {
		return ""
	}
	byDir := map[string][]*Root{}
	for _, root := range whole.RootModules {
		if root.Kind == Deployable && whole.Scope[root.Dir] {
			byDir[root.Dir] = append(byDir[root.Dir], root)
		}
	}
	votes := map[addrs.Engine]int{}
	for _, roots := range byDir {
		if len(roots) == 1 && !roots[0].EngineGuessed {
			votes[roots[0].Module.Engine]++
		}
	}
	for e, count := range votes {
		if 2*count > len(byDir) {
			return e
		}
	}
	return ""
}

// mayShowOpenTofu reports whether a directory has a module with any sign of OpenTofu. It parses few of its files.
func (l *loader) mayShowOpenTofu(dir string) bool {
	set := l.fileSets[dir]
	switch units := l.unitsIn[dir]; {
	case units != nil:
		set = l.listUnit(units[0])
	case !l.hasModule(dir):
		return false
	case set == nil:
		set = l.listDirectory(dir)
	}
	alone := evidence{l, set, []*fileSet{set}}
	return l.chosenEngine(dir) == addrs.OpenTofu || slices.ContainsFunc(engineSigns, func(sign engineSign) bool {
		return sign.engine != addrs.Terraform && slices.Contains(sign.shows(alone), addrs.OpenTofu)
	})
}

func (l *loader) lock(dir string, e addrs.Engine) *configs.LockFile {
	if dir == "" || !l.Store.Has(dir, configs.LockFileName) {
		return nil
	}
	return configs.NewLockFile(configs.ReadFile(l.Store, dir, configs.LockFileName), e)
}
