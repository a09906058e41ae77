package git

import (
	"fmt"
	"slices"
	"strings"
)

// A Change is a commit that is about to be made, or the commits between two revisions.
// Its file names are relative to the directory in which it was opened, with forward slashes.
type Change struct {
	// Parents names what the change builds on: nothing before the first commit, and two revisions in a merge.
	Parents []string
	// Shallow is set in a clone that lacks some history.
	Shallow bool

	dir string
	// start is the commit that the files are compared with, and compared the arguments with which git diff does that.
	start    string
	compared []string
}

// OpenChange returns the change from the merge base of two revisions, or from the first if they have none,
// to the second. Without revisions it returns the staged change.
func OpenChange(dir, from, to string) (*Change, error) {
	shallow, err := run(dir, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	c, r := &Change{dir: dir, Shallow: shallow == "true"}, repository{top: dir}
	if from == "" || to == "" {
		c.start, c.compared = "HEAD", []string{"--cached"}
		c.Parents = slices.DeleteFunc([]string{"HEAD", "MERGE_HEAD"}, func(name string) bool { return !r.hasCommit(name) })
		return c, nil
	}
	for _, revision := range []string{from, to} {
		if strings.HasPrefix(revision, "-") || !r.hasCommit(revision) {
			return nil, fmt.Errorf("the repository has no revision %.80q", revision)
		}
	}
	if c.start, err = run(dir, "merge-base", from, to); err != nil {
		c.start = from
	}
	c.Parents, c.compared = []string{from}, []string{c.start, to}
	return c, nil
}

// Deleted lists the files that the change deletes or renames.
func (c *Change) Deleted() ([]string, error) { return c.diff("D") }

// Written lists the files that the change adds or edits.
func (c *Change) Written() ([]string, error) { return c.diff("d") }

// Tracked lists the files that Git tracks now, sorted.
func (c *Change) Tracked() ([]string, error) { return c.list("ls-files", "-z") }

// Before returns a file as it was before the change, and whether there was one.
func (c *Change) Before(name string) (content []byte, found bool) {
	content, err := command(c.dir, "cat-file", "blob", c.start+":./"+name).Output()
	return content, err == nil
}

func (c *Change) diff(filter string) ([]string, error) {
	args := []string{"diff", "--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff", "--diff-filter=" + filter}
	return c.list(slices.Concat(args, c.compared, []string{"--"})...)
}

func (c *Change) list(args ...string) ([]string, error) {
	output, err := run(c.dir, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}
