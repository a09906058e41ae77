package git

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/vfs"
)

// A Clone is what the files in .git say of a fresh download. Git is not run there, since its settings are a stranger's.
type Clone struct {
	// Origin is the URL that was cloned.
	Origin string
	// Branch is the branch that is checked out. If there is none, Commit is the commit, and Tags holds its tags.
	Branch, Commit string
	Tags           []string
}

var originURL = regexp.MustCompile(`\[remote "origin"\][^\[]*?\burl = "?([^\s"]+)`)

// ReadClone returns nil if a resolved directory is no clone.
func ReadClone(store *vfs.Store, dir string) *Clone {
	read := func(name string) string {
		file, err := store.Read(filepath.Join(dir, ".git", name))
		if err != nil {
			return ""
		}
		return strings.TrimSpace(string(file.Bytes))
	}
	head, origin := read("HEAD"), originURL.FindStringSubmatch(read("config"))
	if head == "" || origin == nil {
		return nil
	}
	clone := &Clone{Origin: origin[1]}
	if branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); onBranch {
		clone.Branch = branch
		return clone
	}
	clone.Commit = head
	var tag string // a line that starts with ^ gives the commit of the annotated tag above it
	for line := range strings.Lines(read("packed-refs")) {
		id, name, named := strings.Cut(strings.TrimSpace(line), " ")
		if named {
			_, tag, _ = strings.Cut(name, "refs/tags/")
		}
		if tag != "" && strings.TrimPrefix(id, "^") == head {
			clone.Tags = append(clone.Tags, tag)
		}
	}
	return clone
}

// IsAt reports whether a branch, a tag or a commit is the one that is checked out.
func (c *Clone) IsAt(ref string) bool {
	isCommit := commitID.MatchString(ref) && strings.HasPrefix(c.Commit, ref)
	return isCommit || ref == c.Branch || slices.Contains(c.Tags, strings.TrimPrefix(ref, "refs/tags/"))
}
