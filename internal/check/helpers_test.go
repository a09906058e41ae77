package check_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// A checkout is a tree on disk and the request that a test makes of it.
type checkout struct {
	t   testing.TB
	dir string
	check.Request
}

func open(t testing.TB, tree cases.Tree, e cases.Engine) *checkout {
	t.Helper()
	dir := cases.Unpack(t, tree)
	return &checkout{t, dir, check.Request{
		WorkDir: dir, Paths: []string{dir},
		ReadSettings: settings.ReaderFor(rules.Names()), Settings: settings.Settings{Engine: addrs.Engine(e.Flag())},
	}}
}

// openArchive unpacks a txtar archive and leaves the engine to be chosen.
func openArchive(t testing.TB, archive string) *checkout {
	t.Helper()
	return open(t, cases.ParseTree(archive), cases.Terragrunt)
}

func (c *checkout) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

func (c *checkout) check() *check.Result {
	c.t.Helper()
	result, err := check.NewSession().Check(c.Request)
	if err != nil || len(result.Failures) > 0 {
		c.t.Fatal(err, result)
	}
	return result
}

// fix writes the fixed point to the disk.
func (c *checkout) fix(unsafe bool) *check.Repair {
	c.t.Helper()
	repair, err := check.NewSession().Fix(c.Request, check.FixOptions{Unsafe: unsafe, Writable: check.OnDisk})
	if err == nil {
		err = vfs.Write(c.dir, repair.Changes)
	}
	if err != nil || len(repair.After.Failures) > 0 {
		c.t.Fatal(err, repair)
	}
	return repair
}

func (c *checkout) tree() cases.Tree { return cases.ReadTree(c.t, c.dir) }

func (c *checkout) relative(path string) string {
	name, _ := filepath.Rel(c.dir, path)
	return filepath.ToSlash(name)
}

func (c *checkout) place(r text.Range) cases.Cause {
	return cases.Cause{File: c.relative(r.File.Path), Line: r.StartPosition().Line}
}

// spots reduces findings to lines such as "main.tf:3 error syntax".
func (c *checkout) spots(findings []finding.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", c.place(f.Range), f.Severity, f.Rule[len("tfwire_"):]))
	}
	return lines
}

// expect checks the tree and wants exactly these spots.
func (c *checkout) expect(want ...string) *check.Result {
	c.t.Helper()
	result := c.check()
	if got := c.spots(result.Findings); !slices.Equal(got, want) {
		c.t.Errorf("got %q, want %q", got, want)
	}
	return result
}

func countErrors(findings []finding.Finding) int {
	return len(slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity != finding.Error }))
}
