package vfs

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Checkout knows which files of a Git work tree a commit can hold. It is not safe for concurrent use.
type Checkout struct {
	store *Store
	top   string
	// tracked holds the files that Git tracks although a pattern matches them.
	// ignored holds the other files and directories that one matches, the user's own patterns included.
	tracked, ignored map[string]bool
	// patterns holds those in force in each directory. They are nil for one that is ignored as a whole.
	patterns map[string]*GitIgnore
}

// CheckoutAt asks Git about a work tree. Without an answer, the patterns in its files alone decide.
func (s *Store) CheckoutAt(top string) *Checkout {
	c := &Checkout{store: s, top: top, tracked: map[string]bool{}, ignored: map[string]bool{}}
	c.patterns = map[string]*GitIgnore{top: new(s.GitIgnoreAt(top))}
	if !s.Has(top, ".git") {
		return c
	}
	// The repository's own settings could name a program for core.fsmonitor.
	command := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-t",
		"--cached", "--others", "--ignored", "--exclude-standard", "--directory")
	command.Dir = top
	output, _ := command.Output()
	for line := range strings.SplitSeq(string(output), "\x00") {
		if tag, name, found := strings.Cut(line, " "); found && tag == "?" {
			c.ignored[filepath.Join(top, name)] = true
		} else if found {
			c.tracked[filepath.Join(top, name)] = true
		}
	}
	return c
}

// Ignores reports whether a file stays out of every commit, and so out of a fresh clone. It need not exist.
func (c *Checkout) Ignores(path string) bool {
	if c.tracked[path] || !Within(c.top, filepath.Dir(path)) {
		return false
	}
	patterns := c.patternsIn(filepath.Dir(path))
	return patterns == nil || c.ignored[path] || patterns.Ignores(filepath.Base(path), false)
}

func (c *Checkout) patternsIn(dir string) *GitIgnore {
	patterns, seen := c.patterns[dir]
	if !seen {
		above, name := c.patternsIn(filepath.Dir(dir)), filepath.Base(dir)
		if above != nil && !c.ignored[dir] && !above.Ignores(name, true) {
			patterns = new(above.Enter(name))
		}
		c.patterns[dir] = patterns
	}
	return patterns
}

// TrackedDespitePatterns returns the directories of the files that Git tracks although an ignore pattern matches them.
func (c *Checkout) TrackedDespitePatterns() (dirs []string) {
	for path := range c.tracked {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
