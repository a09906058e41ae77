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
	*Provisioner
	// Doubled is set when both working_dir and the command have path.module. Otherwise the files are beside the module.
	Doubled bool
	Files   []File
	// LooksAt is where the first of Roots looks for the first of Files.
	LooksAt string
	Roots   []*wiring.Root
	// RootHasOwnFile is set when another root finds a file of its own under that path, so that no one path serves all.
	RootHasOwnFile bool
	// CanRunInModule is set when working_dir = path.module would repair it and change nothing else.
	CanRunInModule bool
}

// A checker compares provisioners with the files of the repository. It reads each module once.
type checker struct {
	graph        *wiring.Graph
	provisioners map[*wiring.Module][]*Provisioner
	written      map[*wiring.Module][]eval.Text
}

// Check returns what is wrong with the provisioners of all modules.
func Check(g *wiring.Graph) (hosts []BareHost, faults []Fault) {
	c := &checker{g, map[*wiring.Module][]*Provisioner{}, map[*wiring.Module][]eval.Text{}}
	for _, m := range g.Modules {
		c.provisioners[m] = readAll(m)
	}
	for _, m := range g.Modules {
		for _, p := range c.provisioners[m] {
			hosts = append(hosts, c.bareHosts(p)...)
			faults = append(faults, c.faults(p)...)
		}
	}
	return hosts, faults
}

// faults returns what is wrong with the paths of a provisioner, over all the roots that run it.
func (c *checker) faults(p *Provisioner) []Fault {
	doubled, beside := Fault{Provisioner: p, Doubled: true}, Fault{Provisioner: p}
	for _, root := range p.Module.Roots {
		modulePath, err := filepath.Rel(root.RootModule.Dir, p.Module.Dir)
		if err != nil || !p.Dir.known || !startsInRootDir(root, p.Module) {
			continue
		}
		r := run{c, p, root, modulePath, p.Dir.from(root.RootModule.Dir, modulePath)}
		if p.WorkingDir != nil && !c.exists(r.dir) {
			beside.add(r, []File{p.Dir}, r.isBesideModule)
			continue
		}
		doubled.add(r, p.files, r.isDoubled)
		beside.add(r, p.files, r.isBesideModule)
		if r.hasOwnFile(p.Dir) || slices.ContainsFunc(p.files, r.hasOwnFile) {
			beside.RootHasOwnFile = true
		}
	}
	beside.CanRunInModule = len(beside.Files) > 0 && c.canRunInModule(beside)
	return slices.DeleteFunc([]Fault{doubled, beside}, func(f Fault) bool { return len(f.Files) == 0 })
}

// FromWorkingDir reports whether the paths are relative to working_dir, and not to the root module.
func (f Fault) FromWorkingDir() bool { return f.WorkingDir != nil && f.Files[0].Role != Directory }

// startsInRootDir reports whether the engine is known to be run in the root's directory. A module that
// nothing here calls, and that has no backend or provider block, may have its callers in another repository.
func startsInRootDir(root *wiring.Root, m *wiring.Module) bool {
	rootModule := root.RootModule
	if root.Kind != load.Deployable || rootModule.Incomplete || root.MainlyCalled() {
		return false
	}
	return rootModule != m || m.HasBackend || len(m.ProviderConfigs) > 0 || root.Lock != nil || root.Unit != nil
}

func (f *Fault) add(r run, files []File, faulty func(File) bool) {
	for _, file := range files {
		if !faulty(file) {
			continue
		}
		if len(f.Files) == 0 {
			f.LooksAt = r.resolve(file)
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
	*checker
	*Provisioner
	root *wiring.Root
	// modulePath is the value of path.module, and dir where relative paths start.
	modulePath, dir string
}

// resolve returns where the provisioner looks for a file.
func (r run) resolve(f File) string {
	if f.Role == Directory {
		return f.from(r.root.RootModule.Dir, r.modulePath)
	}
	return f.from(r.dir, r.modulePath)
}

// inModule returns where the file would be if its path started in the module's directory.
func (r run) inModule(f File) string { return f.from(r.Module.Dir, "") }

// isDoubled reports whether a path leads nowhere because both it and working_dir start with path.module.
func (r run) isDoubled(f File) bool {
	if f.PathModule == nil || r.Dir.PathModule == nil || r.modulePath == "." {
		return false
	}
	isMkdir := func(command *shell.Command) bool { return command.Name() == "mkdir" }
	if f.Role == redirected && slices.ContainsFunc(r.commands, isMkdir) {
		return false
	}
	if f.known && f.Role != redirected {
		return r.isAbsent(r.resolve(f)) && (f.Role != operand || r.exists(r.inModule(f)))
	}
	return f.Role != operand && !strings.Contains(f.Path, "..") && r.isAbsent(filepath.Join(r.dir, r.modulePath))
}

// isPlain reports whether a path is a literal that may have been meant to start at the module.
func (f File) isPlain() bool {
	return f.known && f.PathModule == nil && !f.fromRoot && f.Role != operand && f.Role != redirected && f.Path != ""
}

// isBesideModule reports whether a file exists beside the module, and will not exist where the provisioner looks.
func (r run) isBesideModule(f File) bool {
	resolved := r.resolve(f)
	if !f.isPlain() || !r.isAbsent(resolved) || !r.exists(r.inModule(f)) {
		return false
	}
	// Terragrunt copies the unit's own files over the module.
	below, err := filepath.Rel(r.root.RootModule.Dir, resolved)
	if r.root.Unit != nil && (err != nil || !r.isAbsent(filepath.Join(r.root.Dir, below))) {
		return false
	}
	return !r.graph.GitIgnores(resolved, f.Role == Directory) && !r.mayBeWritten(f) && !r.testsFor(f)
}

// testsFor reports whether the command asks if the file is there, and so allows for its absence.
func (p *Provisioner) testsFor(f File) bool {
	name := regexp.QuoteMeta(strings.TrimPrefix(f.Path, "./"))
	test, err := regexp.Compile(`(\btest|\[)\s+(!\s+)?-[efrsx]\s+[\\"']*(\./)?` + name + `[\s\\"';]`)
	return err == nil && p.Command != nil && test.Match(p.Command.Value.Range.Bytes())
}

// hasOwnFile reports whether the module has a file, yet this root finds or may create another under the same path.
func (r run) hasOwnFile(f File) bool {
	return f.isPlain() && f.Path != "." && r.resolve(f) != r.inModule(f) &&
		r.exists(r.inModule(f)) && !r.isBesideModule(f)
}

// Nothing is known of a path outside the repository, so exists and isAbsent are both false for it.
func (c *checker) exists(path string) bool {
	return vfs.Within(c.graph.Repository, path) && c.graph.Store.Exists(path)
}

func (c *checker) isAbsent(path string) bool {
	return vfs.Within(c.graph.Repository, path) && !c.graph.Store.Exists(path)
}

// canRunInModule reports whether the command would find everything else as before if it ran in the module's directory:
// it is one ansible-playbook, and the fault's files are the only relative paths that it can have.
func (c *checker) canRunInModule(fault Fault) bool {
	commands := fault.commands
	if fault.WorkingDir != nil || len(commands) != 1 || len(commands[0].Redirects) > 0 {
		return false
	}
	program, _ := programOf(commands[0])
	setsConfig := strings.Contains(fault.Command.Value.Range.Text(), "ANSIBLE_CONFIG")
	if program != playbookProgram || setsConfig || fault.Block.Attribute("environment") != nil {
		return false
	}
	mayBeRelative := func(f File) bool {
		if f.Role == operand && f.PathModule == nil && strings.Contains(f.Path, "=") {
			return strings.ContainsAny(f.Path, "/."+eval.Hole)
		}
		return !slices.Contains(fault.Files, f) && (f.PathModule != nil || f.fromRoot || !isRooted(f.Path))
	}
	hasConfig := func(root *wiring.Root) bool { return c.graph.Store.Has(root.RootModule.Dir, "ansible.cfg") }
	return !slices.ContainsFunc(fault.files, mayBeRelative) && !slices.ContainsFunc(fault.Module.Roots, hasConfig)
}
