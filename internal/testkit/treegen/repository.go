package treegen

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A Repository is a tree with up to three roots that share modules and files. Most have faults that tfwire can fix.
type Repository struct {
	// Files has the regular files, with .gitignore and those that it names.
	Files cases.Tree
	// Links has the target of each symbolic link.
	Links map[string]string
	// Forced lists the directories that are committed although .gitignore names them.
	Forced []string
	Roots  []Root
	// Modules has the called modules, each as the root that it is when it is validated alone.
	Modules   []Root
	Mutations []string // by name, in the order applied
}

// A Root is a directory in which to run an engine.
type Root struct {
	Dir string
	// Reads lists the directories whose files the engine may read, by the paths that it takes to them.
	Reads []string
	// Undecided is set when the engine's own verdict may change from run to run,
	// and SettingsUndecided when the settings that a provider gets may.
	Undecided, SettingsUndecided bool
}

const forcedRoot = "sandbox/trial"

// otherRoots include places that a search for modules passes over.
var otherRoots = []string{"live/prod", "stacks/edge", "examples/basic", "test/fixtures/basic", ".internal/stage", forcedRoot}

// GenerateRepository returns the repository of a seed, written for Terraform or for OpenTofu.
func GenerateRepository(seed uint64, engine cases.Engine) Repository {
	g := newGenerator(seed, engine)
	g.chooseProviders()
	g.addRoot(pick(g, ".", "live/dev", "live/dev"), pick(g, 0, 1, 1, 1, 1, 2, 2, maxDepth))
	dirs := g.Perm(len(otherRoots))
	if g.chance(60) {
		g.addRoot(otherRoots[dirs[0]], pick(g, 1, 1, 2))
	}
	g.mutate(pick(g, 1, 2, 2, 3), fixableMutations)
	g.mutate(pick(g, 0, 0, 0, 1, 1, 1, 1, 2), slices.Concat(mutations, overrideMutations, cycleMutations, testMutations))
	if g.chance(30) {
		g.copyRoot(pick(g, g.roots...), otherRoots[dirs[1]])
	}
	for _, root := range g.roots {
		g.chooseLayout(root)
	}
	g.render()

	repository := Repository{Files: g.files, Links: g.links, Mutations: g.applied}
	ignored := g.addIgnoredFiles()
	for _, root := range g.roots {
		if root.hasDraft || g.chance(12) {
			g.files[path.Join(root.dir, "draft.tf")] = pick(g, drafts...)
		}
		if root.dir == forcedRoot {
			ignored, repository.Forced = append(ignored, "/"+path.Dir(forcedRoot)+"/"), []string{forcedRoot}
		}
		repository.Roots = append(repository.Roots, g.describe(root))
	}
	for _, child := range g.children() {
		repository.Modules = append(repository.Modules, g.describe(child))
	}
	if len(ignored) > 0 {
		g.files[".gitignore"] = strings.Join(ignored, "\n") + "\n"
	}
	return repository
}

func (g *generator) describe(m *module) Root {
	root := Root{Dir: m.dir, Undecided: g.undecided(m), SettingsUndecided: g.settingsUndecided(m)}
	if m.test != nil {
		root.Reads = []string{path.Join(m.dir, "tests")}
	}
	for _, below := range m.tree() {
		root.Reads = append(root.Reads, m.pathTo(below))
	}
	return root
}

// copyRoot adds a root like another, with which it shares one file. The two may differ in a version pin.
func (g *generator) copyRoot(original *module, dir string) {
	original.shared = &sharedFile{stem: pick(g, "versions", "providers"), dir: pick(g, "common", "common", original.dir)}
	added := new(*original)
	added.dir, added.test = dir, nil
	g.roots, g.modules = append(g.roots, added), append(g.modules, added)

	changed := pick(g, original, added)
	switch {
	case original.shared.stem == "versions" && len(changed.configs) > 0:
		changed.configs = copies(changed.configs)
		c := pick(g, changed.configs...)
		c.settings = slices.Clone(c.settings)
		if e := changed.entry(c.name); e != nil {
			c.set("version", text(g.fittingConstraint(e.provider)))
		}
	case original.shared.stem == "providers" && len(changed.entries) > 0:
		changed.entries = copies(changed.entries)
		e := pick(g, changed.entries...)
		e.version = g.fittingConstraint(e.provider)
	}
}

func copies[T any](items []*T) []*T {
	var copied []*T
	for _, item := range items {
		copied = append(copied, new(*item))
	}
	return copied
}

func (g *generator) chooseLayout(root *module) {
	root.evidence = pick(g, backendInSettings, backendFile, backendFile, variablesFile)
	if root.shared != nil || len(entriesWithAliases(root)) > 0 && root.evidence == variablesFile {
		root.evidence = backendFile
	}
	if root.dir != "." && len(root.calls) > 0 && g.chance(10) {
		root.moduleLink = "shared"
	}
}

// addIgnoredFiles returns the lines of .gitignore, and writes the files that only one person's checkout has.
func (g *generator) addIgnoredFiles() (patterns []string) {
	for _, root := range g.roots {
		if root.evidence == backendFile && g.chance(30) {
			patterns = append(patterns, "/"+path.Join(root.dir, "backend.tf"))
		}
	}
	if g.chance(8) {
		// The file may not exist, and be the one that a fix would create.
		patterns = append(patterns, "/"+path.Join(pick(g, g.modules...).dir, "versions.tf"))
	}
	if m, e := anyOf(g, entriesOf); e != nil && g.chance(12) {
		own := *e
		own.version = g.fittingConstraint(e.provider)
		settings := newBlock("terraform").holding(newBlock("required_providers").with(g.entryAttribute(&own)))
		g.files[path.Join(m.dir, "user_override.tf")] = g.nativeFile([]block{settings})
		patterns = append(patterns, pick(g, "user_override.tf", "*_override.tf"))
	}
	return patterns
}

// Unpack writes the files and the links into a new temporary directory.
func (r Repository) Unpack(t testing.TB) string {
	t.Helper()
	dir := cases.Unpack(t, r.Files)
	for name, target := range r.Links {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(dir, filepath.FromSlash(name))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
