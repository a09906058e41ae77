package provisioner

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Fault is the files of one provisioner that are not where it will look.
type Fault struct {
	// Doubled is set when path.module is applied twice. Otherwise the files lie beside the module.
	Doubled bool
	Files   []File
	// Looks is where the first of Roots looks for the first of Files.
	Looks string
	Roots []*wiring.Root
	// Contested is set when another root finds its own file of that name, so that no one path serves all.
	Contested bool
}

// A Finder judges provisioners against the files of the repository.
type Finder struct {
	graph   *wiring.Graph
	read    map[*wiring.Module][]*Provisioner
	written map[*wiring.Module][]eval.Text
}

// NewFinder returns a finder that has read nothing.
func NewFinder(g *wiring.Graph) *Finder {
	return &Finder{graph: g, read: map[*wiring.Module][]*Provisioner{}, written: map[*wiring.Module][]eval.Text{}}
}

// Provisioners returns those of a module, each resource's in the order in which they run.
func (x *Finder) Provisioners(m *wiring.Module) []*Provisioner {
	all, seen := x.read[m]
	if !seen {
		all = readAll(m)
		x.read[m] = all
	}
	return all
}

// Faults returns what is wrong with the paths of a provisioner, over all the roots that run it.
func (x *Finder) Faults(p *Provisioner) []Fault {
	doubled, astray := Fault{Doubled: true}, Fault{}
	for _, root := range p.Module.Roots {
		modulePath, err := filepath.Rel(root.RootModule.Dir, p.Module.Dir)
		if err != nil || !p.start.known || !showsWorkDir(root, p.Module) {
			continue
		}
		r := run{Finder: x, Provisioner: p, root: root, modulePath: modulePath, dir: p.start.from(root.RootModule.Dir, modulePath)}
		if p.WorkingDir != nil && !x.exists(r.dir) {
			r.dir = root.RootModule.Dir
			astray.add(r, []File{p.start}, r.isAstray)
			continue
		}
		doubled.add(r, p.files, r.isDoubled)
		astray.add(r, p.files, r.isAstray)
		astray.Contested = astray.Contested || slices.ContainsFunc(append([]File{p.start}, p.files...), r.hasNamesake)
	}
	return slices.DeleteFunc([]Fault{doubled, astray}, func(f Fault) bool { return len(f.Files) == 0 })
}

// showsWorkDir reports whether the engine is known to start in the root's directory. A module
// that nothing calls and that configures nothing may have its callers in another repository.
func showsWorkDir(root *wiring.Root, m *wiring.Module) bool {
	top := root.RootModule
	if root.Kind != load.Deployable || top.Incomplete || root.MainlyCalled() {
		return false
	}
	return top != m || top.HasBackend || root.Lock != nil || root.Unit != nil || len(top.ProviderConfigs) > 0
}

func (f *Fault) add(r run, files []File, faulty func(File) bool) {
	for _, file := range files {
		if !faulty(file) {
			continue
		}
		if len(f.Files) == 0 {
			f.Looks = r.place(file)
		}
		if !slices.Contains(f.Files, file) {
			f.Files = append(f.Files, file)
		}
		if len(f.Roots) == 0 || f.Roots[len(f.Roots)-1] != r.root {
			f.Roots = append(f.Roots, r.root)
		}
	}
}

// A run is a provisioner in one root.
type run struct {
	*Finder
	*Provisioner
	root *wiring.Root
	// modulePath is the value of path.module, and dir where relative paths start.
	modulePath, dir string
}

func (r run) place(f File) string {
	if f.Role == Directory {
		return f.from(r.root.RootModule.Dir, r.modulePath)
	}
	return f.from(r.dir, r.modulePath)
}

func (r run) besideModule(f File) string { return f.from(r.Module.Dir, "") }

func (r run) isDoubled(f File) bool {
	if f.Anchor == nil || r.start.Anchor == nil || r.modulePath == "." {
		return false
	}
	if f.Role == redirected && slices.ContainsFunc(r.commands(), func(c *shell.Command) bool { return c.Name() == "mkdir" }) {
		return false
	}
	if f.known && f.Role != redirected {
		return r.lacks(r.place(f)) && (f.Role != operand || r.exists(r.besideModule(f)))
	}
	return f.Role != operand && !strings.Contains(f.Path, "..") && r.lacks(filepath.Join(r.dir, r.modulePath))
}

// isPlain reports whether a path is a literal that may have been meant to start at the module.
func (f File) isPlain() bool {
	return f.known && f.Anchor == nil && !f.fromRoot && f.Role != operand && f.Role != redirected && f.Path != ""
}

func (r run) isAstray(f File) bool {
	place := r.place(f)
	if !f.isPlain() || !r.lacks(place) || !r.exists(r.besideModule(f)) {
		return false
	}
	// Terragrunt copies the unit's own files over the module.
	if below, err := filepath.Rel(r.root.RootModule.Dir, place); r.root.Unit != nil && (err != nil || !r.lacks(filepath.Join(r.root.Dir, below))) {
		return false
	}
	return !r.graph.GitIgnores(place, f.Role == Directory) && !r.mayBeWritten(f) && !r.testsFor(f)
}

// testsFor reports whether the command asks if the file is there, and so allows for its absence.
func (p *Provisioner) testsFor(f File) bool {
	name := regexp.QuoteMeta(strings.TrimPrefix(f.Path, "./"))
	test, err := regexp.Compile(`(\btest|\[)\s+(!\s+)?-[efrsx]\s+[\\"']*(\./)?` + name + `[\s\\"';]`)
	return err == nil && p.Script != nil && test.Match(p.Script.Value.Range.Bytes())
}

func (r run) hasNamesake(f File) bool {
	return f.isPlain() && r.place(f) != r.besideModule(f) && r.exists(r.besideModule(f)) && !r.isAstray(f) && f.Path != "."
}

// Nothing is known of a path outside the repository, so it neither exists nor lacks.
func (x *Finder) exists(path string) bool {
	return vfs.Within(x.graph.Repository, path) && x.graph.Store.Exists(path)
}

func (x *Finder) lacks(path string) bool {
	return vfs.Within(x.graph.Repository, path) && !x.graph.Store.Exists(path)
}
