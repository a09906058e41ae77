// Package terragrunt works out which files Terragrunt hands to the engine for each unit.
// It runs no command: what depends on one, on the environment or on a dependency is unknown.
package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// configNames lists the names of a unit's configuration, the one that Terragrunt prefers first.
var configNames = []string{"terragrunt.hcl.json", "terragrunt.hcl"}

// A Unit is a directory that Terragrunt runs, with one source. Where a condition chooses the source, each choice is a Unit.
type Unit struct {
	// Dir need not exist if a stack generates the unit.
	Dir string
	// Branch numbers the units of one Dir, from 0.
	Branch int
	// ChosenAt is the header of the stack's block that generates the unit, or else a source that a condition chooses.
	ChosenAt text.Range
	// OwnDir has the unit's own files. It is Dir, or what a stack copies there, or "" if that cannot be seen.
	OwnDir string
	// Stack is the directory of the outermost stack that generates the unit, or "".
	Stack string
	// Config is the unit's file. If that is remote or not seen, it is the stack's, and so is SourceRange.
	Config *text.File
	// ModuleDir is the resolved directory of the source, or OwnDir without a source.
	// It is empty when the source is unknown or missing, or remote and not seen.
	ModuleDir string
	// SourceRange is the value of terraform.source, if there is one.
	SourceRange text.Range
	// Remote is set for a remote source whose address is known.
	Remote bool
	// Source is the copy of a remote source, or nil if none is seen.
	Source *remote.Module
	// Partial is set when the engine may get files that Files lacks, as it does whenever ModuleDir is empty.
	Partial bool
	// LockDir is the directory whose lock file the engine gets, or "".
	LockDir string
	// MayUpgrade is set when init may choose versions anew, whatever the lock file holds.
	MayUpgrade bool
	// Engine is what terraform_binary or the engine block names, or "".
	Engine addrs.Engine
	// Reads lists the resolved paths of the files that were read to evaluate the unit, sorted.
	Reads []string
	// Generated lists the Terraform files that are written into the working directory.
	Generated []Generated
	Faults    []Fault

	// name says which of a stack's units this is.
	name string
	// subdirectory is what follows // in the source: the path from what is copied to the module.
	subdirectory string
	// uncopiedCall is the result of findUncopiedCall.
	uncopiedCall *syntax.Expr
	// obstacles says why the unit is Partial.
	obstacles []string
	// sourcePattern matches the directories that a remote or unknown source may be.
	sourcePattern pathPattern
	// writesInto lists the other directories that get generated files.
	writesInto []string
	// leftOut lists, by path, the files that Terragrunt does not copy, or removes.
	leftOut []string
}

// Generated is a file that a generate block writes.
type Generated struct {
	// Name is the file's name in the working directory.
	Name   string
	Header text.Range
	// Path is the value of the path argument. It is nil if the block is computed.
	Path *syntax.Expr
	// File is nil when too little of the text is known. Units that get the same text from the same lines share it.
	File *vfs.File
	// Replaces is set when the source or the unit has a file of that name.
	Replaces bool
}

// A Fault is something that Terragrunt refuses, or whose effect is lost.
type Fault struct {
	Severity      finding.Severity
	Message, Help string
	Range         text.Range
	Related       []finding.Related
	Subject       string
	SubjectIsPath bool
	// Syntax is set for a file that does not parse and for a local source that is missing.
	Syntax bool
}

// Choice says, for a fault that this unit alone has, what ChosenAt has to do with it.
func (u *Unit) Choice() string {
	if u.Stack != "" {
		return "the fault is in " + u.name
	}
	return "the fault is in one of the sources that this may be"
}

// MaySource reports whether a unit that is not fully evaluated may run, or add files to,
// a resolved directory other than its ModuleDir.
func (u *Unit) MaySource(dir string) bool {
	return slices.Contains(u.writesInto, dir) || u.sourcePattern.matches(dir)
}

// Files returns the files that the engine gets, sorted by name.
// The unit's own files replace those of its source, and generated files replace both.
func (u *Unit) Files(store *vfs.Store) []configs.File {
	byName := map[string]configs.File{}
	for _, dir := range u.copiedDirs() {
		for _, file := range configs.ListFiles(store, dir) {
			if !slices.Contains(u.leftOut, file.Path) {
				byName[file.Name] = file
			}
		}
	}
	for _, g := range u.Generated {
		delete(byName, g.Name)
		if g.File != nil {
			byName[g.Name] = configs.File{Name: g.Name, Path: g.File.Path, Source: g.File}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b configs.File) int { return cmp.Compare(a.Name, b.Name) })
}

// copiedDirs returns the directories that Terragrunt copies into the working directory, in order.
func (u *Unit) copiedDirs() []string {
	return slices.DeleteFunc(slices.Compact([]string{u.ModuleDir, u.OwnDir}), func(dir string) bool { return dir == "" })
}

// leaveOut drops the copied file of that name.
func (u *Unit) leaveOut(name string) {
	for _, dir := range u.copiedDirs() {
		u.leftOut = append(u.leftOut, filepath.Join(dir, name))
	}
}

// markUnknown drops the file of that name, since it is unknown what the engine finds there.
func (u *Unit) markUnknown(name string) {
	u.dropGenerated(name)
	u.leaveOut(name)
}

// dropGenerated drops the generated file of that name.
func (u *Unit) dropGenerated(name string) {
	u.Generated = slices.DeleteFunc(u.Generated, func(g Generated) bool { return g.Name == name })
}
