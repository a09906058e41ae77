//go:build unix

package tflint_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// The bad files are OpenTofu's own, which tflint does not load: it refuses a bad .tf file before it starts a plugin.
func TestBadFileIsAFindingAndHidesNoOther(t *testing.T) {
	holding := func(content string) func(*checkout) {
		return func(c *checkout) { c.write(cases.Tree{"bad/x.tofu": content}) }
	}
	for name, spoil := range map[string]func(*checkout){
		"binary data":    holding("\x00\x01\x02\xff"),
		"UTF-16":         holding("\xff\xfel\x00o\x00c\x00"),
		"merge conflict": holding("<<<<<<< HEAD\nlocals {}\n=======\n>>>>>>> other\n"),
		"deep nesting":   holding("locals {\n  a = " + strings.Repeat("[", 100_000) + "\n}\n"),
		"dangling link":  func(c *checkout) { c.link("bad/x.tofu", "nowhere") },
		"link loop":      func(c *checkout) { c.link("bad/x.tofu", "x.tofu") },
		"named pipe": func(c *checkout) {
			if err := syscall.Mkfifo(filepath.Join(c.dir, "bad", "x.tofu"), 0o644); err != nil {
				c.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := open(t, alone, cases.Tree{
				"main.tf": declares + calls("./bad", "./modules/web"), ".opentofu-version": "1.11.5\n",
				"bad/main.tf": "", "modules/web/main.tf": uses,
			})
			spoil(c)
			want := c.commandLine()
			expectText(t, strings.Join(want, "\n"), "bad/x.tofu:", "error syntax", "modules/web/main.tf:1")
			c.tflint().expect(want...)
			c.tflint("--recursive").expect(want...)
			c.tflint("--fix").expect(want...)
		})
	}
}

func TestFaultsThatTFLintRefusesAreFindingsWhenItLoadsNoChildren(t *testing.T) {
	t.Parallel()
	c := open(t, alone, cases.Tree{
		"main.tf": calls("./broken", "./loop", "./missing"), "broken/main.tf": "resource {{\n", "loop/main.tf": calls("../loop"),
	})
	c.tflint("--call-module-type=none").expect("main.tf:8 error syntax", "broken/main.tf:1 error syntax", "loop/main.tf:2 error syntax")
}

func TestSpellingOfFilesAndPathsChangesNothing(t *testing.T) {
	t.Parallel()
	c := open(t, alone, cases.Tree{
		".terraform-version": "latest",
		"main.tf":            declares + calls("./ré seau"),
		"ré seau/é.tf":       "\ufeff" + strings.ReplaceAll("# é\n"+uses, "\n", "\r\n"),
	})
	const want = "ré seau/é.tf:2 error implicit_namespace"
	c.tflint("--recursive").expect(want)
	expectText(t, c.console(), "2: "+strings.TrimSpace(uses))
	c.tflint("--recursive", "--fix").expect(want + " fixed")
	c.tflint().expect()
	if fixed := c.tree()["ré seau/é.tf"]; strings.Count(fixed, "\n") != strings.Count(fixed, "\r\n") {
		t.Errorf("mixed line ends: %q", fixed)
	}
}

func TestDirectoryWithoutFilesIsSilent(t *testing.T) {
	t.Parallel()
	c := open(t, alone, nil)
	c.tflint().expect()
	c.tflint("--fix").expect()
}
