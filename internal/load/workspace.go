// Package load finds the modules that a run is about, their callers and callees, and the roots among them.
package load

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"path/filepath"
)

// A Request says what to load. Paths are absolute.
type Request struct {
	Store    *vfs.Store
	Cache    *Cache
	Settings *settings.Tree
	WorkDir  string
	// Paths selects every module in or below each directory, and the module of each file.
	Paths []string
	// Dirs selects the module of each directory, and none below it.
	Dirs []string
	// Alone looks for no callers: the rest of the repository is not even listed.
	Alone bool
	// SkipSnippets judges no snippets, since a tool has listed the paths and no person has named them.
	SkipSnippets bool
	// Readers, if it has paths, says what to load in place of the selected modules. Those still make the scope.
	Readers Readers
	// Present is the working tree, if the store has an earlier version of it. Remote modules are looked for as it does.
	Present *Workspace
	// GuessFrom, if set, is an earlier load of the repository. Its guess of the engine stands, which saves a look at every root.
	GuessFrom *Workspace

	// census is set for the load that counts the roots of each engine. No root then follows the others.
	census bool
}

// A Workspace is the loaded part of a repository.
type Workspace struct {
	Store      *vfs.Store
	Settings   *settings.Tree
	Repository string
	// SelectedDir is the deepest directory that holds all that is selected.
	SelectedDir string
	RootModules []*Root
	// Units holds the Terragrunt units among the roots, and AllUnits every unit of the repository.
	Units, AllUnits []*terragrunt.Unit
	// Scope holds the directories whose findings are reported: the selected ones and all that they call.
	Scope map[string]bool
	// Named holds the files that the request names, with links resolved.
	Named   map[string]bool
	Skipped []finding.Skipped
	// RemoteSources lists the remote modules that the scope asks for, in the order of their ranges.
	// What a module that is not seen would call is unknown, so load again after a fetch.
	RemoteSources []RemoteSource
	// Snippets holds the loaded directories that are not run as they stand.
	Snippets map[string]*Snippets
	// Whole is set when every module of the repository is selected.
	Whole bool

	// FoundUnlisted is set if Readers.Unlisted has found a reader.
	FoundUnlisted bool
	// OldReaders gives for a file or a directory a skipped root from before Terraform 0.13 that reads it.
	OldReaders map[string]string
	// UnseenCallers holds the directories of the modules that may have callers beyond those in the roots' trees.
	UnseenCallers map[string]bool

	finder *remote.Finder
	// packages holds the directories of the remote packages that were loaded.
	packages map[string]bool

	index *index
	cache *Cache
	// common is the result of findCommonEngine, or nil if no root has needed it.
	common *addrs.Engine
	survey func() survey
}

// A Module is a module with its calls resolved. Calls never form a loop.
// Roots that resolve its remote calls differently get a Module each, with the same *configs.Module.
type Module struct {
	*configs.Module
	// Links has one element for each of ModuleCalls.
	Links []Link
	// Incomplete is set when another tool may add files later, so that what seems missing may not be.
	Incomplete bool
	// MayGainOverrides is set when override files may be among them.
	MayGainOverrides bool
	// Installed is set for a copy of a remote module, which is never edited.
	Installed bool
	// SettingsDir is a directory that has the settings which the module is judged under.
	// A remote module is judged under those of its root.
	SettingsDir string
	// Remote is the source and the version of a module that a remote call leads to, or that a unit runs.
	// A unit's module is not Installed, since only some of its files are remote: see Workspace.IsRemote.
	Remote *remote.Module
}

// A Link is where the source of a module call or a test run leads.
type Link struct {
	// Target is nil when the module cannot be seen.
	Target *Module
	// Dir is the local directory that the source names, if it names one.
	Dir   string
	Fault LinkFault
}

// A LinkFault is why the engine cannot follow a local source.
type LinkFault int

// The faults.
const (
	NoFault LinkFault = iota
	MissingDirectory
	MissingDotSlash
	Loop
)

// A RootKind says who supplies the provider configurations of a root module.
type RootKind int

const (
	// Deployable is run as it is, so it must supply them itself.
	Deployable RootKind = iota
	// Reusable is made to be called, and nothing here calls it. A future caller will supply them.
	Reusable
	// Tested is run by a root's test file.
	Tested
	// CallerUnknown has a caller that cannot be seen.
	CallerUnknown
)

// A Root is a root module under one engine.
type Root struct {
	// Dir is where the engine is started: for a Terragrunt unit, the unit's directory.
	Dir     string
	Kind    RootKind
	Purpose Purpose
	Module  *Module
	// Lock and Unit are nil when there is none.
	Lock      *configs.LockFile
	Unit      *terragrunt.Unit
	TestFiles []*Test
	// EngineGuessed is set when neither the settings nor the root's own signs say which engine runs it.
	EngineGuessed bool
	// Pins holds the releases of its engine that the nearest version files ask for.
	Pins []VersionPin
}

// Branch tells apart the roots of one directory and engine: a condition may choose the source of a Terragrunt unit.
func (r *Root) Branch() int {
	if r.Unit == nil {
		return 0
	}
	return r.Unit.Branch
}

// WrittenIn returns the directory that a load must select to find the root. It is Dir, unless a stack generates that.
func (r *Root) WrittenIn() string {
	if r.Unit != nil && r.Unit.Stack != "" {
		return r.Unit.Stack
	}
	return r.Dir
}

// A Test is a test file with its runs resolved.
type Test struct {
	*configs.TestFile
	// Links has one element for each of Runs. A run without a source leads to the root's module.
	Links []Link
}

// GitIgnores reports whether Git would leave out a path of the repository. The path need not exist.
func (w *Workspace) GitIgnores(path string, isDir bool) bool {
	return w.Store.GitIgnores(w.Repository, path, isDir)
}

// FromTop returns a path as messages name it: as seen from the top of the repository.
func (w *Workspace) FromTop(path string) string {
	if below, err := filepath.Rel(w.Repository, path); err == nil {
		return filepath.ToSlash(below)
	}
	return path
}
