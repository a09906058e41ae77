package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Role is what a directory is for.
type Role string

// The roles.
const (
	// RootRole is a directory that the engine is run in.
	RootRole Role = "root"
	// ModuleRole is a directory that is called, or is made to be.
	ModuleRole Role = "module"
	// SnippetsRole is a directory that is not run as it stands.
	SnippetsRole Role = "snippets"
)

// A Purpose is a directory's role, with the evidence for it.
type Purpose struct {
	Role   Role
	Reason string
}

// The evidence for a root.
var (
	listedAsRoot    = Purpose{RootRole, "the setting roots lists it"}
	runByTerragrunt = Purpose{RootRole, "Terragrunt runs it"}
	runByAtmos      = Purpose{RootRole, "an Atmos stack runs it"}
	runByTerramate  = Purpose{RootRole, "it is a Terramate stack"}
	withBackend     = Purpose{RootRole, "it has a backend"}
	withLockFile    = Purpose{RootRole, "it has a lock file"}
	withState       = Purpose{RootRole, "it has a state"}
	withValues      = Purpose{RootRole, "it has a terraform.tfvars"}
	notCalled       = Purpose{RootRole, "nothing calls it"}
)

// The evidence for a module.
var (
	calledByModule  = Purpose{ModuleRole, "a module calls it"}
	calledByTest    = Purpose{ModuleRole, "a test runs it"}
	mayBeCalled     = Purpose{ModuleRole, "a computed source may name it"}
	notListedAsRoot = Purpose{ModuleRole, "the setting roots does not list it"}
	linkedElsewhere = Purpose{ModuleRole, "other directories link to its files"}
	expectsAliases  = Purpose{ModuleRole, "it has configuration_aliases"}
	underModules    = Purpose{ModuleRole, "it lies under modules/"}
	calledInReadme  = Purpose{ModuleRole, "its README calls it"}
	calledByExample = Purpose{ModuleRole, "an example calls it"}
)

// IsGuess reports whether a directory counts as a root only because no other role fits.
func (p Purpose) IsGuess() bool { return p == notCalled }

// MayBeLeftover reports whether the only evidence for a root is a file that one trial run leaves behind.
func (p Purpose) MayBeLeftover() bool { return p == withLockFile || p == withState || p == withValues }

// decidePurposes gives each parsed directory and Terragrunt unit its purpose. The strongest evidence goes first.
func (l *loader) decidePurposes(sets []*fileSet) {
	all := slices.Concat(sets, l.unitFileSets)
	l.findSnippets(all)
	callers := map[string]Purpose{}
	for _, caller := range all {
		for _, prefix := range caller.calleePrefixes {
			for _, dir := range l.index.withPrefix(prefix) {
				if dir != caller.moduleDir {
					callers[dir] = mayBeCalled
				}
			}
		}
	}
	for _, caller := range all {
		for _, dir := range caller.callees {
			l.called[dir], callers[dir] = true, calledByModule
		}
	}
	for _, set := range all {
		if set.purpose.Role == "" {
			set.purpose = l.purposeOf(set, callers[set.dir])
		}
	}
}

// purposeOf decides for a directory that holds no snippets. The argument called is zero if nothing calls it.
func (l *loader) purposeOf(set *fileSet, called Purpose) Purpose {
	if root, found := l.evidenceOfRoot(set); found {
		return root
	}
	switch {
	case called.Role != "" && set.unit == nil:
		return called
	case l.index.linksToMostOf(set.files):
		return linkedElsewhere
	case l.Settings.For(set.dir).ListsRoots():
		return notListedAsRoot
	case slices.ContainsFunc(set.modules, expectsCaller):
		return expectsAliases
	case l.liesUnderModules(set.dir):
		return underModules
	case l.readmeCalls(set):
		return calledInReadme
	case l.exampleCalls(set):
		return calledByExample
	}
	return notCalled
}

// evidenceOfRoot returns what shows that the engine is run in a directory, whether or not something calls it.
func (l *loader) evidenceOfRoot(set *fileSet) (evidence Purpose, found bool) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return l.Store.Has(set.dir, name) })
	}
	switch s := l.Settings.For(set.dir); {
	case s.ListsRoots():
		return listedAsRoot, s.ListsRoot(set.dir) || set.unit != nil && set.unit.Stack != "" && s.ListsRoot(set.unit.Stack)
	case set.unit != nil:
		return runByTerragrunt, true
	case l.atmosRuns(set.dir):
		return runByAtmos, true
	case l.isTerramateStack(set.dir):
		return runByTerramate, true
	case slices.ContainsFunc(set.modules, func(m *configs.Module) bool { return m.HasBackend }):
		return withBackend, true
	case l.lockInUse(set.dir, addrs.Terraform) != nil:
		return withLockFile, true
	case l.called[set.dir] && l.liesUnderModules(set.dir):
		return Purpose{}, false // people copy values and states into child modules, where the engine ignores them
	case l.hasState(set.dir):
		return withState, true
	}
	return withValues, has("terraform.tfvars", "terraform.tfvars.json")
}

func (l *loader) hasState(dir string) bool {
	return l.Store.Has(dir, "terraform.tfstate") || l.Store.Has(dir, "terraform.tfstate.d")
}

// lockInUse returns a directory's lock file. It returns nil for one that holds nothing, which init treats as none.
func (l *loader) lockInUse(dir string, e addrs.Engine) *configs.LockFile {
	lock := l.lock(dir, e)
	if lock == nil || lock.Doc.Fault == nil && len(lock.Doc.Blocks) == 0 && len(lock.Doc.Attributes) == 0 {
		return nil
	}
	return lock
}

// expectsCaller reports whether configuration_aliases asks for a configuration that the module does not have.
// A module that configures the provider's default is taken to be a root that has lost a provider block.
func expectsCaller(m *configs.Module) bool {
	return slices.ContainsFunc(m.RequiredProviders, func(entry *configs.RequiredProvider) bool {
		configures := func(alias string) bool {
			return slices.ContainsFunc(m.MergedProviderBlocks, func(c *configs.ProviderConfig) bool {
				return c.Name == entry.Name && c.Alias == alias
			})
		}
		if entry.ConfigurationAliases == nil || configures("") {
			return false
		}
		isMissing := func(item *configs.ProviderConfigRef) bool { return !configures(entry.AliasOf(item)) }
		return !entry.ConfigurationAliases.Constant && len(m.MergedProviderBlocks) == 0 ||
			slices.ContainsFunc(entry.Aliases, isMissing)
	})
}

// liesUnderModules reports whether a directory lies below one named modules, and is no example or test there.
func (l *loader) liesUnderModules(dir string) bool {
	for _, above := range l.dirsUpFrom(dir) {
		switch strings.ToLower(filepath.Base(above)) {
		case "example", "examples", "test", "tests":
			return false
		case "modules":
			return above != dir
		}
	}
	return false
}

// dirsUpFrom returns a directory and those above it whose names the repository's authors chose, nearest first.
// That leaves out the repository's top, which each clone names as it likes.
func (l *loader) dirsUpFrom(dir string) (dirs []string) {
	for ; dir != l.Repository && vfs.Within(l.Repository, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
