package vfs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/tfwire/tfwire/internal/text"
)

// GitTop returns the top of the Git repository that a directory lies in.
func (s *Store) GitTop(dir string) (string, bool) {
	for !s.Exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
	return dir, true
}

// A GitIgnore is the ignore patterns that are in force in one directory of a repository.
type GitIgnore struct {
	Dir   string
	store *Store
	// steps is the path from the top of the repository to Dir.
	steps []string
	// patterns is in Git's order: the last one that matches decides.
	patterns []ignorePattern
}

type ignorePattern struct {
	gitignore.Pattern
	// literal is text that every matching name contains. Looking for it is much cheaper than matching.
	literal string
}

// GitIgnoreAt returns the patterns in force at the top of a repository.
func (s *Store) GitIgnoreAt(top string) GitIgnore {
	return GitIgnore{store: s, Dir: top}.with(".git/info/exclude").with(".gitignore")
}

// Enter returns the patterns in force in a subdirectory.
func (g GitIgnore) Enter(name string) GitIgnore {
	g.Dir, g.steps = filepath.Join(g.Dir, name), append(slices.Clip(g.steps), name)
	if !g.store.Has(g.Dir, ".gitignore") {
		return g
	}
	return g.with(".gitignore")
}

// Ignores reports whether Git ignores a name in the directory.
func (g GitIgnore) Ignores(name string, isDir bool) bool {
	steps := append(slices.Clip(g.steps), name)
	for _, pattern := range slices.Backward(g.patterns) {
		if !strings.Contains(name, pattern.literal) {
			continue
		}
		if result := pattern.Match(steps, isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}

// GitIgnores reports whether Git would leave out a path of a repository. The path need not exist.
func (s *Store) GitIgnores(top, path string, isDir bool) bool {
	relative, err := filepath.Rel(top, path)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	g, steps := s.GitIgnoreAt(top), strings.Split(relative, string(filepath.Separator))
	for i, name := range steps {
		if g.Ignores(name, isDir || i+1 < len(steps)) {
			return true
		}
		g = g.Enter(name)
	}
	return false
}

// with adds the patterns of a file, if it can be read.
func (g GitIgnore) with(name string) GitIgnore {
	file, err := g.store.Read(filepath.Join(g.Dir, name))
	if err != nil {
		return g
	}
	g.patterns = slices.Clip(g.patterns)
	for line := range strings.Lines(strings.TrimPrefix(string(file.Bytes), text.BOM)) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			line = strings.TrimRight(line, "\r\n")
			g.patterns = append(g.patterns, ignorePattern{gitignore.ParsePattern(line, g.steps), literalOf(line)})
		}
	}
	return g
}

// literalOf returns the first run of plain characters in the last step of a pattern.
func literalOf(pattern string) string {
	name := strings.TrimRight(strings.TrimPrefix(pattern, "!"), "/ ")
	name = strings.TrimLeft(name[strings.LastIndex(name, "/")+1:], "*?")
	return name[:strings.IndexAny(name+"*", `*?[\`)]
}
