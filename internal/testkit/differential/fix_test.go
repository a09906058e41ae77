package differential

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

func TestSafeFixesChangeNothingForARootThatWorked(t *testing.T) {
	eachSeed(t, func(t trial) {
		top, args := t.checkout(), t.fixArguments()
		t.git(top, "commit", "--quiet", "--message=before")
		t.check(top, args...)
		t.git(top, "add", "--all")
		t.wantIgnoredFilesUntouched(top)
		patch := t.git(top, "diff", "--cached", "--unified=1")
		if patch == "" {
			return
		}
		t.Count("repositories fixed")
		t.git(top, "commit", "--quiet", "--message=after")

		c := clones{before: t.TempDir(), after: t.TempDir(), cause: fmt.Sprintf("tfwire check %s\n%s", strings.Join(args, " "), patch)}
		t.git(top, "branch", "before", "HEAD~")
		t.git(top, "clone", "--quiet", "--shared", "--template=", "--branch=before", ".", c.before)
		t.git(top, "clone", "--quiet", "--shared", "--template=", ".", c.after)
		for _, root := range t.repository.Roots {
			t.compare(c, root, false)
		}
		// One repository in four is enough to find such harm, and costs the engines less.
		if t.seed%4 == 0 {
			for _, module := range t.repository.Modules {
				t.compare(c, module, true)
			}
		}
	})
}

// fixArguments fixes one root for a third of the seeds, and takes the fixes of notices too for a fifth.
func (t trial) fixArguments() []string {
	args, roots := []string{"--fix"}, t.repository.Roots
	if t.seed%5 == 0 {
		args = append(args, "--preset=all")
	}
	if t.seed%3 == 0 {
		args = append(args, roots[t.seed/3%uint64(len(roots))].Dir)
	}
	return args
}

func (t trial) wantIgnoredFilesUntouched(top string) {
	t.Helper()
	for name := range strings.FieldsSeq(t.git(top, "ls-files", "--others")) {
		_, isLink := t.repository.Links[name]
		if !isLink && readFile(t, top, name) != t.repository.Files[name] {
			t.disagree("fix in an ignored file", treegen.Root{Dir: "."}, t.repository.Files, name+":\n"+readFile(t, top, name))
		}
	}
}

// clones are the directories of two fresh clones, and cause tells what was done between them.
type clones struct{ before, after, cause string }

// compare asks the engine about a root on both sides. A module that is validated alone only has to stay accepted:
// the source that it lacked is the one that its callers use.
func (t trial) compare(c clones, root treegen.Root, alone bool) {
	t.Helper()
	kind := "roots"
	if alone {
		kind = "modules"
	}
	withErrors := filesOf(t, c.before, root)
	before, after := treegen.WithoutUnrelatedErrors(withErrors), treegen.WithoutUnrelatedErrors(filesOf(t, c.after, root))
	if maps.Equal(before, after) {
		return
	}
	if root.Undecided {
		t.Count("edited " + kind + " left out as decided at random")
		return
	}
	versions := engines.VersionsFor(before)
	had := t.ask(t, root, before, versions)
	if !had.Accepted {
		t.Count("edited " + kind + " that did not work")
		return
	}
	t.Count("edited " + kind + " compared")
	if !maps.Equal(before, withErrors) {
		t.Count("edited roots compared that have an unrelated error")
	}

	has := t.ask(t, root, after, versions)
	switch {
	case !has.Accepted:
		t.disagree("fix breaks "+kind, root, t.repository.Files, fmt.Sprintf("%s\n%s", has, c.cause))
	case alone:
	case !slices.Equal(had.Wiring.Resources, has.Wiring.Resources),
		!slices.Equal(had.Wiring.Settings, has.Wiring.Settings) && !root.SettingsUndecided:
		t.disagree("fix changes configurations", root, t.repository.Files, cmp.Diff(had.Wiring, has.Wiring)+c.cause)
	case !slices.Equal(had.Wiring.Providers, has.Wiring.Providers):
		t.disagree("fix changes versions or constraints", root, t.repository.Files, cmp.Diff(had.Wiring, has.Wiring)+c.cause)
	}
}
