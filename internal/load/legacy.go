package load

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
)

// legacyReason returns why a tree is taken to be written for Terraform before 0.13, which had no source addresses.
// It returns "" for a current tree. One slip never decides: it takes two old forms, or a tree with no newer syntax.
func (l *loader) legacyReason(root *fileSet) string {
	if l.excludes013(root.newest().RequiredVersionTexts()) {
		return "its required_version admits no Terraform from 0.13 on"
	}
	tree := l.modulesBelow(root)
	oldForms, oldFiles := 0, 0
	for _, m := range tree {
		oldForms, oldFiles = oldForms+m.LegacyForms, oldFiles+m.LegacyFiles
	}
	switch {
	case oldForms == 0 && oldFiles < 2:
	case slices.ContainsFunc(tree, (*configs.Module).Needs013), l.lockInUse(root.dir, addrs.Terraform) != nil:
	case oldForms >= 2, !slices.ContainsFunc(tree, (*configs.Module).HasBareExpression):
		return "it has syntax of Terraform 0.11, and nothing that needs 0.13"
	}
	return ""
}

// modulesBelow returns the module of a file set and all that it calls, each once.
func (l *loader) modulesBelow(root *fileSet) []*configs.Module {
	sets := l.treeOf(root)
	tree := make([]*configs.Module, len(sets))
	for i, set := range sets {
		tree[i] = set.newest()
	}
	return tree
}

// newest returns the module as OpenTofu reads it, if the engines read different files.
func (set *fileSet) newest() *configs.Module { return set.modules[len(set.modules)-1] }

// excludes013 reports whether required_version constraints admit no version from 0.13 on.
func (l *loader) excludes013(constraints []string) bool {
	key := strings.Join(constraints, ",")
	if _, seen := l.before013[key]; !seen {
		l.before013[key] = len(constraints) > 0 && !addrs.EngineAdmits(constraints, "0.13.0")
	}
	return l.before013[key]
}

// skipLegacy leaves out a tree written for Terraform before 0.13, except for the modules in it that need 0.13.
func (l *loader) skipLegacy(root *fileSet, reason string) {
	l.skip(root.dir, finding.SkippedLegacy, reason)
	l.covered[root.dir] = true
	l.noteOldReader(root, root)
	reachable(root.callees, func(dir string) []string {
		set := l.fileSet(dir)
		if l.legacyReason(set) == "" && slices.ContainsFunc(l.modulesBelow(set), (*configs.Module).Needs013) {
			return nil
		}
		l.covered[dir] = true
		l.noteOldReader(root, set)
		return set.callees
	})
}
