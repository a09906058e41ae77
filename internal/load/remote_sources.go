package load

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
)

// A RemoteSource is a remote module that a call or a Terragrunt unit asks for.
type RemoteSource struct {
	modulecache.Request
	// Range is the value of the source argument. It may lie in another remote module.
	Range text.Range
	// Call is the name of the module block, or "" for a unit.
	Call string
	// Found is nil if the module is not seen. A call is listed twice if one root sees its module and another does not.
	Found *remote.Module
}

// IsRemote reports whether a resolved path lies in a copy of a remote module that was loaded.
func (w *Workspace) IsRemote(path string) bool { return w.packageOf(path) != "" }

// IsDownload reports whether a resolved path lies in any copy of a remote module, loaded or not.
func (w *Workspace) IsDownload(path string) bool {
	return w.IsRemote(path) || remote.IsDownload(w.Store, path)
}

// packageOf returns the directory of the remote package that holds a path, or "".
func (w *Workspace) packageOf(path string) string {
	for ; len(w.packages) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if w.packages[path] {
			return path
		}
	}
	return ""
}

func (l *loader) addPackage(found *remote.Module) {
	if !found.Own {
		l.packages[found.PackageDir] = true
		l.Settings.Download(found.PackageDir, l.SelectedDir)
	}
}

// startFinder shares the finder of another load of the same working tree, so that both see the same remote modules.
func (l *loader) startFinder() {
	if other := cmp.Or(l.request.Present, l.request.Readers.Earlier); other != nil {
		l.finder = other.finder
		return
	}
	l.finder = remote.NewFinder(l.Store, l.Repository, l.index.dirs, l.cache.commitsOf(l.Repository), l.cache.userCache())
}

func (l *loader) modulePaths(dir string) []settings.ModulePath {
	return cmp.Or(l.request.Present, l.Workspace).Settings.For(dir).ModulePaths
}

// findUnitSource is the terragrunt.FindSource of a load.
func (l *loader) findUnitSource(source terragrunt.RemoteSource) *remote.Module {
	engine := cmp.Or(l.chosenEngine(source.UnitDir), source.Engine)
	found := l.finder.ForUnit(source.UnitDir, source.Address, engine, l.modulePaths(source.UnitDir))
	l.unitSourcesMutex.Lock()
	defer l.unitSourcesMutex.Unlock()
	if asked := l.unitSources[source.UnitDir]; !slices.ContainsFunc(asked, func(s unitSource) bool { return s.RemoteSource == source }) {
		l.unitSources[source.UnitDir] = append(asked, unitSource{source, found})
	}
	return found
}

type unitSource struct {
	terragrunt.RemoteSource
	found *remote.Module
}

// remoteCall returns what a module's call asks for, if that is a remote module whose source and version are known.
func (l *loader) remoteCall(m *Module, index int) (remote.Call, bool) {
	if link := m.Links[index]; link.Dir != "" || m.ModuleCalls[index].Source == nil {
		return remote.Call{}, false
	}
	if l.remoteCalls[m.Module] == nil {
		l.remoteCalls[m.Module] = readRemoteCalls(m.Module)
	}
	call := l.remoteCalls[m.Module][index]
	return call, call.Engine != ""
}

// readRemoteCalls has an element for each call. It is zero unless remoteCall reports true.
func readRemoteCalls(m *configs.Module) []remote.Call {
	calls := make([]remote.Call, len(m.ModuleCalls))
	for i, address := range callSources(m) {
		call := m.ModuleCalls[i]
		source, isRemote := remote.ParseSource(address.Value, m.Engine)
		if !isRemote {
			continue
		}
		asked := remote.Call{Request: modulecache.Request{Source: source, Engine: m.Engine}}
		arguments, constant := []text.Range{call.Source.Value.Range}, call.Source.Constant
		if version := call.Block.Attribute("version"); version != nil {
			scope := eval.New(eval.Env{Locals: m.Locals})
			if constraint := scope.Text(&version.Value); constraint.Known() {
				asked.Constraint = constraint.Value
			} else if !scope.Value(&version.Value).IsNull() {
				continue
			}
			_, isString := version.Value.String()
			arguments, constant = append(arguments, version.Value.Range), constant && isString
		}
		header := call.Block.Header
		if constant && !slices.ContainsFunc(arguments, func(r text.Range) bool { return r.File != header.File }) {
			asked.Written = header.To(slices.MaxFunc(arguments, text.Range.Compare))
		}
		calls[i] = asked
	}
	return calls
}

// listRemoteSources lists what the selected units and the modules in the scope ask for.
func (l *loader) listRemoteSources(roots []*Root, modules map[*Module]bool) {
	type key struct {
		modulecache.Request
		at   text.Range
		seen bool
	}
	listed := map[key]bool{}
	add := func(s RemoteSource) {
		if k := (key{s.Request, s.Range, s.Found != nil}); !listed[k] {
			listed[k], l.RemoteSources = true, append(l.RemoteSources, s)
		}
	}
	for _, root := range roots {
		for _, asked := range l.unitSources[root.Dir] {
			if source, known := remote.ParseSource(asked.Address, root.Module.Engine); known {
				request := modulecache.Request{Source: source, Engine: root.Module.Engine}
				add(RemoteSource{Request: request, Range: asked.Range, Found: asked.found})
			}
		}
	}
	for m := range modules {
		if l.Settings.Excludes(m.Dir) {
			continue
		}
		for i, call := range m.ModuleCalls {
			asked, isRemote := l.remoteCall(m, i)
			source := RemoteSource{Request: asked.Request, Call: call.Name}
			if target := m.Links[i].Target; isRemote && target != nil {
				source.Found = cmp.Or(target.Remote, &remote.Module{Source: asked.Source, Dir: target.Dir, Own: true})
			}
			if isRemote {
				source.Range = call.Source.Value.Range.Written()
				add(source)
			}
		}
	}
	slices.SortFunc(l.RemoteSources, func(a, b RemoteSource) int {
		if order := a.Range.Compare(b.Range); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.Engine, b.Engine),
			cmp.Compare(fmt.Sprint(a.Found), fmt.Sprint(b.Found)))
	})
}

// mappedInRepository returns the directory of the working tree that module_paths gives for a source, or "".
// A call to it counts as a local one.
func (l *loader) mappedInRepository(set *fileSet, address string) string {
	if l.IsRemote(set.dir) {
		return ""
	}
	paths := l.modulePaths(set.dir)
	if len(paths) == 0 {
		return ""
	}
	source, isRemote := remote.ParseSource(address, addrs.Terraform)
	if found := l.finder.Mapped(source, addrs.Terraform, paths); isRemote && found != nil && found.Own {
		return found.Dir
	}
	return ""
}
