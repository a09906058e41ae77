// Package terragrunt works out which files Terragrunt hands to the engine for each unit.
// It runs no command: what depends on one, on the environment or on a dependency is unknown.
package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// configNames lists the names of a unit's configuration, the one that Terragrunt prefers first.
var configNames = []string{"terragrunt.hcl.json", "terragrunt.hcl"}

// IsUnit reports whether a directory with these entries has a Terragrunt configuration.
func IsUnit(entries []vfs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && slices.Contains(configNames, e.Name) })
}

// A Unit is a directory that Terragrunt runs.
type Unit struct {
	Dir    string
	Config *text.File
	// ModuleDir is the resolved directory of a local source, or Dir without a source.
	// It is empty when the source is remote, unknown or missing.
	ModuleDir string
	// SourceRange is the value of terraform.source, if there is one.
	SourceRange text.Range
	Remote      bool
	// Partial is set when the engine may get files that Members lacks, as it does whenever ModuleDir is empty.
	Partial bool
	// Engine is what terraform_binary names, or "".
	Engine addrs.Engine
	// Reads lists, in order, the resolved paths of the files that decided all this.
	Reads []string
	// Generated lists the Terraform files that are written into the working directory.
	Generated []Generated
	Faults    []Fault

	// sourcePattern matches the directories that a remote or unknown source may be.
	sourcePattern pathPattern
	// writesInto lists the other directories that get generated files.
	writesInto []string
	// leftOut lists, by path, the files that Terragrunt does not copy, or removes.
	leftOut []string
}

// Generated is a file that a generate block writes.
type Generated struct {
	Label string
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
	// Syntax is set for a file that does not parse and for a local source that is missing.
	Syntax bool
}

// MaySource reports whether a unit that is not fully evaluated may run, or add files to,
// a resolved directory other than its ModuleDir.
func (u *Unit) MaySource(dir string) bool {
	return slices.Contains(u.writesInto, dir) || u.sourcePattern.matches(dir)
}

// Files returns the files that the engine gets, by name: the source's, the unit's own on top, then the generated ones.
func (u *Unit) Files(store *vfs.Store) []configs.File {
	byName := map[string]configs.File{}
	for _, dir := range u.copiedDirs() {
		for _, member := range configs.ListFiles(store, dir) {
			if !slices.Contains(u.leftOut, member.Path) {
				byName[member.Name] = member
			}
		}
	}
	for _, generated := range u.Generated {
		delete(byName, generated.Name)
		if generated.File != nil {
			byName[generated.Name] = configs.File{Name: generated.Name, Path: generated.File.Path, Source: generated.File}
		}
	}
	members := make([]configs.File, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		members = append(members, byName[name])
	}
	return members
}

// copiedDirs returns the directories that Terragrunt copies into the working directory, in order.
func (u *Unit) copiedDirs() []string {
	if u.ModuleDir == "" || u.ModuleDir == u.Dir {
		return []string{u.Dir}
	}
	return []string{u.ModuleDir, u.Dir}
}

// leaveOut drops whatever file of that name is copied.
func (u *Unit) leaveOut(name string) {
	for _, dir := range u.copiedDirs() {
		u.leftOut = append(u.leftOut, filepath.Join(dir, name))
	}
}

// doubt drops the file of that name, since it is unknown what the engine finds there.
func (u *Unit) doubt(name string) {
	u.Partial = true
	u.forget(name)
	u.leaveOut(name)
}

// forget drops the generated file of that name.
func (u *Unit) forget(name string) {
	u.Generated = slices.DeleteFunc(u.Generated, func(g Generated) bool { return g.Name == name })
}
