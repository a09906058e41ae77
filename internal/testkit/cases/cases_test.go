package cases

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const body = "-- main.tf --\nlocals {}\n"

func TestParseGivesOneCaseForEachEngine(t *testing.T) {
	got, err := parse("rule/name.txtar", []byte("about: A: b.\n# a remark\nexpect: broken\nexpect-opentofu: clean\ncause: main.tf:1\nfix: yes\n"+body))
	if err != nil {
		t.Fatal(err)
	}
	broken := Case{
		Folder: "rule", Name: "name", About: "A: b.", Engine: Terraform, Root: ".", Expect: Broken,
		Causes: []Cause{{"main.tf", 1}}, Fixable: true, Files: Tree{"main.tf": "locals {}\n"},
	}
	clean := broken
	clean.Engine, clean.Expect, clean.Fixable = OpenTofu, Clean, false
	if diff := cmp.Diff([]Case{broken, clean}, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseRefusesBadHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"expect: fine":                     `expect is "fine"`,
		"expect: risky":                    "needs a cause",
		"expect: risky\ncause: main.tf:2":  "not a line",
		"expect: risky\ncause: other.tf:1": "not a line",
		"expect: clean\nengine: tofu":      `engine is "tofu"`,
		"expected: clean":                  "unknown header key",
	} {
		if _, err := parse("rule/name.txtar", []byte(header+"\n"+body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", header, err, want)
		}
	}
}

func TestEveryCaseSaysWhatItIsAbout(t *testing.T) {
	for _, c := range All(t) {
		if c.About == "" {
			t.Errorf("%s has no about line", c)
		}
	}
}

func TestTreesSurviveTheDiskAndAnArchive(t *testing.T) {
	tree := Tree{"main.tf": "a\r\n", "modules/net/.hidden": "b\n"}
	dir := Unpack(t, tree)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(tree, ReadTree(t, dir)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(tree, ParseTree(string(tree.Archive("about: x\n")))); diff != "" {
		t.Error(diff)
	}
}
