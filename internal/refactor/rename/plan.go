// Package rename works out the edits that give a provider another alias, local name or source wherever it is written.
// It refuses where a user of the old one cannot be seen or edited. The check package tries the edits.
package rename

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Roots is the loaded part of a repository. A directory whose engines read different files is in it under both.
type Roots struct {
	*load.Workspace
	All []*wiring.Root
}

// Modules returns each module of the roots once.
func (r Roots) Modules() (modules []*wiring.Module) {
	seen := map[*wiring.Module]bool{}
	for _, root := range r.All {
		for _, m := range root.Modules {
			if !seen[m] {
				seen[m], modules = true, append(modules, m)
			}
		}
	}
	return modules
}

// selects reports whether a directory lies in or below one of the trees, and is neither excluded nor snippets.
func (r Roots) selects(trees []string, dir string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return vfs.Within(tree, dir) }) &&
		!r.Settings.Excludes(dir) && !r.Hides(dir)
}

// A Plan is the edits of a rename. It holds only if every root that reads one of its Paths was loaded.
type Plan struct {
	Edits []text.Edit
	// Dirs holds the directories of the modules and units that change.
	Dirs []string
	// ByHand is what is left to do outside the roots. Review gives the rest.
	ByHand []finding.Task
	// Leftovers holds the comments, documents and templates of those directories that still have the old text.
	Leftovers []text.Range
	// Unseen has a sentence for each possible user of the old text that a forced rename passes over.
	Unseen []string
}

// An UnseenError refuses a rename because something that cannot be read may use the old text. Force overrules it.
type UnseenError struct{ Causes []string }

func (e *UnseenError) Error() string {
	if more := len(e.Causes) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more)", e.Causes[0], more)
	}
	return e.Causes[0]
}

// addUnseen records the causes that are not nil, and refuses if there is one, unless the rename is forced.
func (p *Plan) addUnseen(force bool, causes []error) error {
	seen := map[string]bool{}
	for _, cause := range causes {
		if cause != nil && !seen[cause.Error()] {
			seen[cause.Error()], p.Unseen = true, append(p.Unseen, cause.Error())
		}
	}
	if force || len(p.Unseen) == 0 {
		return nil
	}
	return &UnseenError{p.Unseen}
}

// Paths returns the files and directories that the plan changes.
func (p *Plan) Paths() []string {
	paths := slices.Clone(p.Dirs)
	for _, e := range p.Edits {
		paths = append(paths, e.Path())
	}
	return paths
}

// position returns the absolute path and the line at which a person wrote a range.
func position(r text.Range) string {
	r = r.Written()
	return fmt.Sprintf("%s:%d", r.File.Path, r.StartPosition().Line)
}

// positionFrom is position as seen from a directory.
func positionFrom(dir string, r text.Range) string {
	path, _ := filepath.Rel(dir, position(r))
	return filepath.ToSlash(path)
}

func quoted(w *load.Workspace, dir string) string { return strconv.Quote(w.FromTop(dir)) }

func rootName(root *wiring.Root) string { return quoted(root.RootModule.Graph.Workspace, root.Dir) }

// rebound is the refusal for a resource that would get another provider configuration.
func rebound(root *wiring.Root, r wiring.Rebinding) error {
	return fmt.Errorf("it would give %s another provider configuration in the root %s", r.Address, rootName(root))
}

// sameEnd reports whether two searches for a provider configuration end alike, whatever they looked for.
func sameEnd(r wiring.Rebinding) bool {
	return r.Before.Kind == r.After.Kind && r.Before.Module.Dir == r.After.Module.Dir
}
