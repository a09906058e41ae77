package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

type linkKey struct {
	set    *fileSet
	engine addrs.Engine
	// settingsDir is "" unless the module is remote.
	settingsDir string
}

// link returns the module of a file set with its local calls resolved. It is built once for each engine.
func (l *loader) link(set *fileSet, e addrs.Engine) *Module {
	return l.linkUnder(set, e, l.Settings.Home(set.dir))
}

// linkUnder is link for a module that may be remote. Such a one is built once for each settings file too.
func (l *loader) linkUnder(set *fileSet, e addrs.Engine, settingsDir string) *Module {
	if set.unit != nil && !set.unit.Partial && !l.IsRemote(set.moduleDir) && l.addsNothingToItsSource(set) {
		set = l.fileSet(set.moduleDir)
	}
	key := linkKey{set: set, engine: e}
	if l.IsRemote(set.moduleDir) {
		key.settingsDir = settingsDir
	} else {
		settingsDir = set.moduleDir
	}
	if m := l.linked[key]; m != nil {
		return m
	}
	m := &Module{Module: l.request.Cache.module(set, e), Incomplete: l.mayGainFiles(set), SettingsDir: settingsDir}
	if set.unit == nil {
		m.Installed = l.IsRemote(m.Dir)
	} else {
		m.Remote = set.unit.Source
	}
	m.MayGainOverrides = m.Incomplete && l.mayGainOverrides(set)
	l.linked[key], l.linking[m], l.covered[m.Dir] = m, true, true
	for _, source := range callSources(m.Module) {
		var link Link
		if source.Known() {
			link = l.follow(m, l.locateCall(set, source.Value))
		}
		m.Links = append(m.Links, link)
	}
	delete(l.linking, m)
	return m
}

// addsNothingToItsSource reports whether a Terragrunt unit runs its source as it is. Such units share one module.
func (l *loader) addsNothingToItsSource(unit *fileSet) bool {
	source := l.fileSet(unit.moduleDir)
	same := slices.Equal(unit.files, source.files) && slices.Equal(unit.callees, source.callees)
	return same && !l.mayGainFiles(source)
}

// locate finds the directory that a source names when it is written in dir. The link has no Dir for a remote source.
func (l *loader) locate(dir, source string) Link {
	isLocal := localsource.Is(source)
	if !isLocal && looksRemote(source) {
		return Link{}
	}
	dir, missing := localsource.Locate(l.Store, l.Repository, localsource.Join(dir, source))
	switch {
	case isLocal && missing:
		return Link{Dir: dir, Fault: MissingDirectory}
	case isLocal:
		return Link{Dir: dir}
	case l.hasModule(dir):
		return Link{Dir: dir, Fault: MissingDotSlash}
	}
	return Link{}
}

// locateCall is locate for a module call. Terragrunt copies a unit's directories over its source, so they count too.
func (l *loader) locateCall(set *fileSet, source string) Link {
	link := l.locate(set.moduleDir, source)
	if link.Dir == "" {
		return Link{Dir: l.mappedInRepository(set, source)}
	}
	if set.unit != nil && !l.Store.Exists(link.Dir) && vfs.Within(set.moduleDir, link.Dir) {
		if dir, err := l.Store.Resolve(filepath.Join(cmp.Or(set.unit.OwnDir, set.dir), link.Dir[len(set.moduleDir):])); err == nil {
			return Link{Dir: dir}
		}
	}
	// A copy may lack a directory that the package has, such as a submodule. What lies outside depends on where it is installed.
	if packageDir := l.packageOf(set.moduleDir); packageDir != "" && !vfs.Within(packageDir, link.Dir) {
		return Link{}
	} else if packageDir != "" && link.Fault == MissingDirectory {
		link.Fault = NoFault
	}
	return link
}

// looksRemote reports whether the engine takes a source for an address, even if a directory has that name.
func looksRemote(source string) bool {
	address, _, _ := strings.Cut(source, "//")
	parts := strings.Split(address, "/")
	isRegistry := len(parts) == 3 && !slices.Contains(parts, "") && parts[0] != "modules"
	startsWithHost := strings.Contains(strings.Trim(parts[0], "."), ".")
	return isRegistry || startsWithHost || parts[0] == "" || strings.Contains(source, ":")
}

// follow sets the target of a link, if its directory has a module for the caller's engine.
func (l *loader) follow(caller *Module, link Link) Link {
	if link.Fault == MissingDirectory && caller.Incomplete {
		return Link{Dir: link.Dir} // the tool that adds files may add the directory too
	}
	if link.Dir == "" || link.Fault != NoFault {
		return link
	}
	if set := l.fileSet(link.Dir); len(configs.SelectFiles(set.files, caller.Engine)) > 0 {
		link.Target = l.linkUnder(set, caller.Engine, caller.SettingsDir)
	}
	if l.linking[link.Target] {
		link.Target, link.Fault = nil, Loop
	}
	return link
}

// targetsOf returns the modules that links lead to.
func targetsOf(links []Link) (targets []*Module) {
	for _, link := range links {
		if link.Target != nil {
			targets = append(targets, link.Target)
		}
	}
	return targets
}

// withCallees returns the modules and all that they call, directly or not.
func withCallees(modules ...*Module) map[*Module]bool {
	return reachable(modules, func(m *Module) []*Module { return targetsOf(m.Links) })
}

// reachable returns some nodes of a graph and all that can be reached from them.
func reachable[Node comparable](start []Node, next func(Node) []Node) map[Node]bool {
	found := map[Node]bool{}
	for queue := slices.Clip(start); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return found
}
