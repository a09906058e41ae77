package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
)

// A fileSet is a file set before an engine is chosen for it: a directory, or a Terragrunt unit's merged files.
type fileSet struct {
	// dir is what the place is known by; moduleDir is where its local sources start.
	dir, moduleDir string
	unit           *terragrunt.Unit
	files          []configs.File
	// views holds its module under the engines that could read it differently.
	views []*configs.Module
	// callees holds the directories that any view calls, or seems to call in a file that does not parse.
	callees []string
}

func (l *loader) readDirectory(dir string) *fileSet {
	return l.read(&fileSet{dir: dir, moduleDir: dir, files: l.request.Cache.files(l.Store, dir)})
}

func (l *loader) readUnit(unit *terragrunt.Unit) *fileSet {
	p := &fileSet{dir: unit.Dir, moduleDir: unit.ModuleDir, unit: unit, files: unit.Files(l.Store)}
	if p.moduleDir == "" {
		p.moduleDir = unit.Dir
	}
	return l.read(p)
}

func (l *loader) read(p *fileSet) *fileSet {
	engines := []addrs.Engine{addrs.Terraform}
	if l.chosenEngine() != "" {
		engines[0] = l.chosenEngine()
	} else if p.tofuFiles() != noTofuFiles {
		engines = addrs.Engines
	}
	for _, e := range engines {
		view := l.moduleOf(p, e)
		p.views = append(p.views, view)
		for _, call := range view.ModuleCalls {
			if link := l.locateFrom(p, view, call.Source); link.Dir != "" && link.Fault == NoFault {
				p.callees = append(p.callees, link.Dir)
			}
		}
		for _, file := range view.Files {
			if file.Doc.Fault != nil && file.Source != nil {
				p.callees = append(p.callees, l.mentionedDirs(p.moduleDir, file.File)...)
			}
		}
	}
	slices.Sort(p.callees)
	p.callees = slices.Compact(p.callees)
	return p
}

func (l *loader) moduleOf(p *fileSet, e addrs.Engine) *configs.Module {
	for _, view := range p.views {
		if view.Engine == e {
			return view
		}
	}
	knownBy := p.dir
	if p.unit != nil {
		knownBy = p.unit.Config.Path
	}
	return l.request.Cache.module(knownBy, p.moduleDir, p.files, e)
}

// readFileSets reads the directories and units, and all that they call.
func (l *loader) readFileSets(dirs []string, units []*terragrunt.Unit) {
	for _, p := range inParallel(units, l.readUnit) {
		l.unitFileSets = append(l.unitFileSets, p)
		dirs = append(dirs, p.callees...)
	}
	for len(dirs) > 0 {
		slices.Sort(dirs)
		dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return l.fileSets[dir] != nil })
		var next []string
		for _, p := range inParallel(dirs, l.readDirectory) {
			l.fileSets[p.dir] = p
			next = append(next, p.callees...)
		}
		dirs = next
	}
}

func (l *loader) fileSet(dir string) *fileSet {
	if l.fileSets[dir] == nil {
		l.readFileSets([]string{dir}, nil)
	}
	return l.fileSets[dir]
}

// locateFrom also looks among a unit's own directories, which Terragrunt copies on top of its source.
func (l *loader) locateFrom(p *fileSet, m *configs.Module, source *configs.StringArgument) Link {
	link := l.locate(m, source)
	if link.Fault != MissingDirectory || p.unit == nil {
		return link
	}
	if below, err := filepath.Rel(p.moduleDir, link.Dir); err == nil && filepath.IsLocal(below) {
		if dir, err := l.Store.Resolve(filepath.Join(p.dir, below)); err == nil {
			return Link{Dir: dir}
		}
	}
	return link
}

// locate finds the local directory that a source names. It has no Dir for a remote or unknown source.
func (l *loader) locate(m *configs.Module, source *configs.StringArgument) Link {
	written := l.sourceText(m, source)
	if written == "" {
		return Link{}
	}
	path := localPath(m.Dir, written)
	if !isLocal(written) {
		if !looksRemote(written) && l.holdsModule(l.Store.ResolveAsFarAsPossible(path)) {
			return Link{Dir: l.Store.ResolveAsFarAsPossible(path), Fault: MissingDotSlash}
		}
		return Link{}
	}
	link := Link{Dir: l.Store.ResolveAsFarAsPossible(path)}
	if _, err := l.Store.List(link.Dir); err != nil {
		link.Fault = MissingDirectory
	}
	return link
}

// sourceText also follows locals, which newer engines allow in a source. It is empty if the source is unknown.
func (l *loader) sourceText(m *configs.Module, source *configs.StringArgument) string {
	switch {
	case source == nil:
		return ""
	case source.Constant:
		return source.Text
	}
	if computed := l.computedSources(m)[source]; computed.Known() {
		return computed.Value
	}
	return ""
}

// computedSources returns as much as is known of each source that is no constant.
func (l *loader) computedSources(m *configs.Module) map[*configs.StringArgument]eval.Text {
	computed, seen := l.computed.Load(m)
	if !seen {
		// One budget serves all calls of a module.
		scope, texts := eval.New(eval.Env{Locals: m.Locals}), map[*configs.StringArgument]eval.Text{}
		for _, call := range m.ModuleCalls {
			if call.Source != nil && !call.Source.Constant {
				texts[call.Source] = scope.Text(call.Source.Value)
			}
		}
		computed, _ = l.computed.LoadOrStore(m, texts)
	}
	return computed.(map[*configs.StringArgument]eval.Text)
}

// openSources returns how the path starts of each local directory that a module's unknown sources may name.
// A source of which nothing is known is taken to lead below the module.
func (l *loader) openSources(m *configs.Module) []string {
	if !slices.ContainsFunc(m.ModuleCalls, func(call *configs.ModuleCall) bool { return call.Source != nil && !call.Source.Constant }) {
		return nil
	}
	var starts []string
	for _, computed := range l.computedSources(m) {
		if start := cmp.Or(computed.Prefix(), "./"); !computed.Known() && isLocal(start) {
			starts = append(starts, strings.TrimSuffix(localPath(m.Dir, start+eval.Hole), eval.Hole))
		}
	}
	return starts
}

// looksRemote reports whether the engine takes a source for an address, even if a directory has that name.
func looksRemote(source string) bool {
	address, _, _ := strings.Cut(source, "//")
	parts := strings.Split(address, "/")
	isRegistry := len(parts) == 3 && !slices.Contains(parts, "") && parts[0] != "modules"
	return isRegistry || parts[0] == "" || strings.Contains(source, ":") || strings.Contains(strings.Trim(parts[0], "."), ".")
}
