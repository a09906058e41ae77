package rules_test

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A scenario is a small repository and what one rule makes of it.
type scenario struct {
	name string
	// files is a txtar archive. What stands before its first file is main.tf.
	files string
	// want is a part of each finding's "file:line: message", with " | " between findings.
	want string
	// fixed is text that the fix writes, with " | " between parts. Without it there must be no fix.
	fixed string
	safe  bool
}

func (s scenario) tree() cases.Tree { return treeOf(s.files) }

func treeOf(files string) cases.Tree {
	if !strings.HasPrefix(files, "-- ") {
		files = "-- main.tf --\n" + files
	}
	tree := cases.ParseTree(files)
	tree[".git/HEAD"] = ""
	return tree
}

func requestFor(dir string, paths ...string) check.Request {
	request := check.Request{WorkDir: dir}
	for _, name := range paths {
		request.Paths = append(request.Paths, filepath.Join(dir, name))
	}
	return request
}

// findingsOf returns one rule's findings, also as "file:line: message".
func findingsOf(t testing.TB, rule finding.RuleName, request check.Request) (found []finding.Finding, spelt []string) {
	t.Helper()
	result, err := check.NewSession().Check(request)
	if err != nil || len(result.Failures) > 0 {
		t.Fatal(err, result.Failures)
	}
	for _, f := range result.Findings {
		name, _ := filepath.Rel(request.WorkDir, f.Range.File.Path)
		if f.Rule == "tfwire_syntax" {
			t.Fatalf("%s: %s %s\n%s", name, f.Message, f.Help, f.Range.File.Bytes)
		}
		if f.Rule == rule {
			found, spelt = append(found, f), append(spelt, fmt.Sprintf("%s:%d: %s", filepath.ToSlash(name), f.Range.StartPosition().Line, f.Message))
		}
	}
	return found, spelt
}

func parts(joined string) []string {
	return slices.DeleteFunc(strings.Split(joined, " | "), func(part string) bool { return part == "" })
}

func expect(t testing.TB, rule finding.RuleName, request check.Request, want string) []finding.Finding {
	t.Helper()
	found, spelt := findingsOf(t, rule, request)
	if !slices.EqualFunc(spelt, parts(want), strings.Contains) {
		t.Fatalf("got %q, want %q", spelt, parts(want))
	}
	return found
}

// asOnWindows gives every file CRLF, and those that may have one a byte order mark.
func asOnWindows(tree cases.Tree) cases.Tree {
	tree = maps.Clone(tree)
	for name, content := range tree {
		if tree[name] = strings.ReplaceAll(content, "\n", "\r\n"); slices.Contains([]string{".tf", ".yml", ".cfg"}, path.Ext(name)) {
			tree[name] = text.BOM + tree[name]
		}
	}
	return tree
}

func play(t *testing.T, rule finding.RuleName, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			plain, windows := s.play(t, rule, s.tree()), s.play(t, rule, asOnWindows(s.tree()))
			if want := asOnWindows(plain); !maps.Equal(windows, want) {
				t.Errorf("with CRLF and a BOM the fix gives\n%q, want\n%q", windows, want)
			}
		})
	}
}

// play returns the tree after the fix.
func (s scenario) play(t *testing.T, rule finding.RuleName, tree cases.Tree) cases.Tree {
	dir := cases.Unpack(t, tree)
	request := requestFor(dir, ".")
	for _, f := range expect(t, rule, request, s.want) {
		if (f.Fix != nil) != (s.fixed != "") || f.Fix != nil && f.Fix.Safe != s.safe {
			t.Fatalf("%s: the fix is %+v", f.Message, f.Fix)
		}
	}
	if s.fixed == "" {
		return tree
	}
	applyFixes(t, rule, dir)
	after := cases.ReadTree(t, dir)
	all := strings.ReplaceAll(string(after.Archive("")), "\r\n", "\n")
	for _, part := range parts(s.fixed) {
		if !strings.Contains(all, part) {
			t.Fatalf("no %q in\n%s", part, all)
		}
	}
	expect(t, rule, request, "")
	return after
}

func applyFixes(t testing.TB, rule finding.RuleName, dir string) {
	t.Helper()
	repair, err := check.NewSession().Fix(requestFor(dir, "."), check.FixOptions{Unsafe: true, Only: func(f finding.Finding) bool { return f.Rule == rule }})
	if err == nil {
		err = vfs.Write(dir, repair.Changes)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// requiring returns a versions.tf that declares the sources.
func requiring(sources ...string) string {
	var entries string
	for _, source := range sources {
		entries += fmt.Sprintf("    %s = { source = %q }\n", path.Base(source), source)
	}
	return "\n-- versions.tf --\nterraform {\n  required_providers {\n" + entries + "  }\n}\n"
}

// diamond returns modules m0 to m40, each of which calls the next twice.
func diamond(argument, middle, last string) string {
	const levels = 40
	var files string
	for level := range levels {
		files += fmt.Sprintf("\n-- m%d/main.tf --\n%s\n", level, middle)
		for _, name := range []string{"a", "b"} {
			files += fmt.Sprintf("module %q {\n  source = \"../m%d\"\n  %s\n}\n", name, level+1, argument)
		}
	}
	return files + fmt.Sprintf("-- m%d/main.tf --\n%s\n", levels, last)
}
