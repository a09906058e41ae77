package report

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/text"
)

const secretValue = "hunter2-qz"

// A patchedTree collects files and edits, and holds the patch against the real git apply.
type patchedTree struct {
	*testing.T
	Paths
	secrets []text.Range
	edits   []text.Edit
}

func newPatchedTree(t *testing.T) *patchedTree {
	dir := t.TempDir()
	tree := &patchedTree{T: t, Paths: Paths{WorkDir: dir, Repository: dir}}
	tree.git("", "init", "-q")
	return tree
}

func (p *patchedTree) git(input string, args ...string) {
	p.Helper()
	cmd := exec.Command(tools.Need(p.T, "git"), append([]string{"-c", "core.autocrlf=false"}, args...)...)
	cmd.Dir, cmd.Stdin = p.WorkDir, strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("git %v: %v\n%.2000s", args, err, output)
	}
}

func (p *patchedTree) file(name, content string) *text.File {
	file := &text.File{Path: filepath.Join(p.Repository, name), Bytes: []byte(content)}
	must(p.T, errors.Join(os.MkdirAll(filepath.Dir(file.Path), 0o755), os.WriteFile(file.Path, file.Bytes, 0o644)))
	if strings.Contains(content, secretValue) {
		p.secrets = append(p.secrets, at(file, secretValue))
	}
	return file
}

func (p *patchedTree) apply() string {
	p.Helper()
	changes := text.Changes(p.edits)
	var out strings.Builder
	must(p.T, Report{p.Paths, &check.Result{Mask: finding.NewMask(p.secrets)}}.WritePatch(&out, changes, Style{}))
	patch := out.String()
	if strings.Contains(patch, secretValue) || strings.ContainsAny(patch, "\x1b\u202e") || regexp.MustCompile(`(?m)^ *::`).MatchString(patch) {
		p.Fatalf("the patch shows too much:\n%.2000q", patch)
	}
	p.git(patch, "apply", "--whitespace=nowarn")
	for _, change := range changes {
		got, err := os.ReadFile(change.Path())
		if err != nil || string(got) != string(change.After()) {
			p.Fatalf("%s was %q and is %q (%v), want %q", change.Path(), change.Before.Bytes, got, err, change.After())
		}
	}
	return patch
}

func TestPatchFromASubdirectoryWithOddFiles(t *testing.T) {
	tree := newPatchedTree(t)
	tree.edits = []text.Edit{
		text.Replace(at(tree.file("sub/a b/é.tf", "one\r\ntwo\r\nthree"), "two"), "2"),
		text.CreateFile(filepath.Join(tree.Repository, "sub", "new.tf"), "new\n"),
		text.CreateFile(filepath.Join(tree.Repository, "sub", "empty.tf"), ""),
		text.Remove(at(tree.file("sub/old.tf", "old"), "old")),
		text.Replace(at(tree.file("sub/same.tf", "same"), "same"), "same"),
	}
	tree.WorkDir = filepath.Join(tree.Repository, "sub")
	equal(t, tree.apply(), `
diff --git "a/sub/a b/\303\251.tf" "b/sub/a b/\303\251.tf"
--- "a/sub/a b/\303\251.tf"
+++ "b/sub/a b/\303\251.tf"
@@ -1,3 +1,3 @@
`+" one\r\n-two\r\n+2\r\n"+` three
\ No newline at end of file
diff --git a/sub/empty.tf b/sub/empty.tf
new file mode 100644
diff --git a/sub/new.tf b/sub/new.tf
new file mode 100644
--- /dev/null
+++ b/sub/new.tf
@@ -0,0 +1,1 @@
+new
diff --git a/sub/old.tf b/sub/old.tf
--- a/sub/old.tf
+++ b/sub/old.tf
@@ -1,1 +0,0 @@
-old
\ No newline at end of file
`)
}

func TestPatchContextStopsShortOfASecret(t *testing.T) {
	tree := newPatchedTree(t)
	tree.edits = []text.Edit{text.Replace(at(tree.file("a.tf", "a\n"+secretValue+"\nX\nb\n"+secretValue+"\n"), "X"), "Y")}
	equal(t, tree.apply(), "diff --git a/a.tf b/a.tf\n--- a/a.tf\n+++ b/a.tf\n@@ -3,2 +3,2 @@\n-X\n+Y\n b\n")
}

func TestPatchIsBinaryWhereASecretCannotBeAvoided(t *testing.T) {
	tree := newPatchedTree(t)
	long := strings.Repeat("padding\n", 20000)
	tree.edits = []text.Edit{
		text.Replace(at(tree.file("above.tf", long+"X\n"+secretValue+"\n"), "X"), strings.Repeat("Y", 300)),
		text.Replace(at(tree.file("beside.tf", "X "+secretValue+"\n"), "X"), "Y"),
		text.Replace(at(tree.file("copied.tf", secretValue+"\na\nX\n"), "X"), "("+secretValue+")"),
		text.Remove(at(tree.file("emptied.tf", secretValue), secretValue)),
	}
	if patch := tree.apply(); strings.Count(patch, "GIT binary patch") != len(tree.edits) || len(patch) > 1500 {
		t.Error(patch)
	}
}

func TestPatchRefusesToCopyASecretIntoAnotherFile(t *testing.T) {
	var out strings.Builder
	mask := finding.NewMask([]text.Range{at(fileOf("a.tf", secretValue), secretValue)})
	changes := text.Changes([]text.Edit{text.CreateFile("/repo/new.tf", secretValue)})
	err := Report{atRepo, &check.Result{Mask: mask}}.WritePatch(&out, changes, Style{})
	if err == nil || !strings.Contains(err.Error(), "copies into new.tf") || out.Len() > 0 {
		t.Errorf("got %v and %q", err, out.String())
	}
}

func TestGitAppliesThePatchOfAnyEdits(t *testing.T) {
	pieces := []string{"a\n", "a\n", "b\n", "}\n", "\n", "c\r\n", "d", "é\xe9\n", "-- x\n", "\\ y\n"}
	rare := []string{secretValue + "\n", "\x1b[2J\n", " ::error::x\n", "\u202e\n"}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int, from []string) (s string) {
		for range random.IntN(most + 1) {
			s += from[random.IntN(len(from))]
		}
		return s
	}
	tree := newPatchedTree(t)
	for i := range 1500 {
		size := 1 + i%20
		file := tree.file(fmt.Sprint(i, ".tf"), some(size, pieces)+some(1, rare)+some(size, pieces))
		for start := random.IntN(30); start <= len(file.Bytes); start += 1 + random.IntN(40) {
			end := min(start+random.IntN(5), len(file.Bytes))
			// An edit within a credential is no fix that tfwire makes.
			if secret := at(file, secretValue); secret.Start < 0 || end <= secret.Start || start >= secret.End {
				tree.edits = append(tree.edits, text.Replace(file.Range(start, end), some(2, pieces)))
			}
			start = end
		}
	}
	patch := tree.apply()
	if plain, binary := strings.Count(patch, "\n--- a/"), strings.Count(patch, "GIT binary"); plain < 500 || binary < 50 {
		t.Errorf("%d plain and %d binary patches try too little", plain, binary)
	}
}
