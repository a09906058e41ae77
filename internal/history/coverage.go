package history

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Coverage is how much of a directory a comparison with a base speaks for.
type Coverage struct {
	// Roots has the directories of the roots that were compared, or that no changed file reaches.
	Roots map[string]bool
	// Skipped has what gives no finding, and so is not in Comparison.Skipped, but must not pass for unchanged.
	Skipped []finding.Skipped
}

// Coverage looks at the roots in or below a directory, and at those that call a module there. It needs a base.
func (c *Comparison) Coverage(g *wiring.Graph, dir string) Coverage {
	covered, left, called := map[string]bool{}, &Comparison{}, map[string]bool{}
	isInDir := func(m *wiring.Module) bool { return vfs.Within(dir, m.Dir) }
	compared := map[*wiring.Root]*Root{}
	for _, root := range c.Roots {
		if root.Before != nil {
			compared[root.After] = root
			for _, m := range root.Before.Modules {
				called[m.Dir] = true
			}
		}
	}
	for _, root := range g.Roots {
		selected := vfs.Within(dir, root.Dir) || slices.ContainsFunc(root.Modules, isInDir)
		if !selected || !isDeployed(root) || g.Hides(root.Dir) || g.Settings.Excludes(root.Dir) {
			continue
		}
		hasReason := func(skipped finding.Skipped) bool { return skipped.Path == root.Dir }
		switch pair := compared[root]; {
		case pair != nil:
			covered[root.Dir] = true
			if hasUnparsedLock(pair.Before) || hasUnparsedLock(root) {
				left.skip(filepath.Join(root.Dir, configs.LockFileName), "it does not parse, in the base or now")
			}
		case len(c.Base.inputsIn(root.WrittenIn())) == 0:
			left.skip(root.Dir, "the root is new, or has been moved here")
		case len(c.Base.reached([]*wiring.Root{root})) == 0:
			covered[root.Dir] = true
		case isExample(root):
			left.skip(root.Dir, "it is an example or a test, with no backend")
		case !slices.ContainsFunc(c.Skipped, hasReason):
			left.skip(root.Dir, "it was no root in the base")
		}
	}
	for _, deleted := range c.Base.deletedIn(dir) {
		if !called[deleted] && !g.Settings.Excludes(deleted) {
			left.skip(deleted, "it has been deleted or moved")
		}
	}
	return Coverage{Roots: covered, Skipped: left.Skipped}
}

// inputsIn returns the paths of the code and the variable files that the commit has in a directory.
func (b *Base) inputsIn(dir string) (paths []string) {
	for _, name := range b.Names(dir) {
		if path := filepath.Join(dir, name); isInput(name) && b.Had(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// deletedIn returns the directories, in or below one, that have lost all their code.
func (b *Base) deletedIn(dir string) (dirs []string) {
	stays := func(path string) bool { return b.work.Exists(path) || !b.Differs(b.work, path) }
	if had := b.inputsIn(dir); len(had) > 0 && !slices.ContainsFunc(had, stays) {
		entries, _ := b.work.List(dir)
		if !slices.ContainsFunc(entries, func(entry vfs.DirEntry) bool { return isInput(entry.Name) }) {
			dirs = append(dirs, dir)
		}
	}
	for _, name := range b.Names(dir) {
		dirs = append(dirs, b.deletedIn(filepath.Join(dir, name))...)
	}
	return dirs
}
