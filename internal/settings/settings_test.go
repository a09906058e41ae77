package settings

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

var known = []finding.RuleName{"tfwire_child_configuration", "tfwire_lock_file", "tfwire_syntax"}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFirstFormatAlwaysLoads(t *testing.T) {
	content, err := os.ReadFile("testdata/first-format.hcl")
	if err != nil {
		t.Fatal(err)
	}
	got, err := Parse(&text.File{Path: "/repo/" + FileName, Bytes: content}, known)
	if err != nil {
		t.Fatal(err)
	}
	want := Settings{
		Preset: All, Engine: addrs.OpenTofu,
		Exclude:  []string{"/repo/mixins/**", "/repo/legacy"},
		Sources:  map[string]string{"acme": "registry.example.com/platform/acme", "my-cloud": "example/cloud"},
		Mirrored: []string{"hashicorp/internal"},
		Rules: map[finding.RuleName]Rule{
			"tfwire_child_configuration": {Enabled: new(false)},
			"tfwire_lock_file":           {Enabled: new(true), Severity: finding.Error},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsNameLineCauseAndNearestChoice(t *testing.T) {
	for content, want := range map[string]string{
		`presets = "all"`:                        `unknown setting "presets"; did you mean "preset"?`,
		`preset = "al"`:                          `unknown preset "al"; did you mean "all"? (one of: recommended, all)`,
		`preset = all`:                           `preset must be a quoted string`,
		`preset = null`:                          `preset must be a quoted string`,
		`engine = "tofu"`:                        `unknown engine "tofu"; did you mean "opentofu"?`,
		`exclude = "a"`:                          `exclude must be a list of strings`,
		`exclude = [1]`:                          `each element of exclude must be a quoted string`,
		`exclude = ["a["]`:                       `"a[" is not a valid glob`,
		`exclude = [""]`:                         `an empty glob`,
		`sources = ["a"]`:                        `sources must be a map`,
		`sources { a = "b/a" }`:                  `sources is an argument, not a block`,
		`sources = { A_b = "b/a" }`:              `"A_b" is not a provider's local name`,
		`sources = { a = "a/b/c/d" }`:            `"a/b/c/d" is not a provider source`,
		`sources = { a = "b/a", a = "c/a" }`:     `a second source for "a"`,
		`mirrored = ["a//b"]`:                    `"a//b" is not a provider source`,
		`allow = "hashicorp/*"`:                  `allow must be a list of strings`,
		`allow = ["hashicorp"]`:                  `"hashicorp" is not a pattern such as "hashicorp/*": it must have the form`,
		`allow = ["hashicorp/[a]"]`:              `its type may have only letters`,
		`allow = ["https://a.example/b/*"]`:      `it must have the form`,
		`minimum = ["6"]`:                        `minimum must be a map`,
		`minimum = { aws = "6" }`:                `"aws" is not a provider source`,
		`minimum = { "a/*" = "6" }`:              `it takes no *`,
		`minimum = { "a/b" = ">= 6" }`:           `">= 6" is not a version`,
		`minimum = { "a/b" = 6 }`:                `each value of minimum must be a quoted string`,
		`minimum = { "a/b" = "6", "A/b" = "7" }`: `a second minimum for "a/b"`,
		`rule "lock_file" { exclude = ["a["] }`:  `"a[" is not a valid glob`,
		`plugin "tfwire" {}`:                     `unknown block "plugin"`,
		`rule = 1`:                               `rule is a block`,
		`rule {}`:                                `a rule block takes one label`,
		`rule "tfwire_lockfile" {}`:              `unknown rule "tfwire_lockfile"; did you mean "tfwire_lock_file"?`,
		`rule "child" {}`:                        `unknown rule "child"; did you mean "tfwire_child_configuration"?`,
		`rule "lock_file" { enable = true }`:     `unknown rule setting "enable"; did you mean "enabled"?`,
		`rule "lock_file" { enabled = "no" }`:    `enabled must be true or false`,
		`rule "lock_file" { severity = "warn" }`: `unknown severity "warn"; did you mean "warning"?`,
		`rule "syntax" {}`:                       `a second block for the rule "tfwire_syntax"`,
		`preset = `:                              `the file does not parse`,
		`exclude = ` + strings.Repeat("[", 600):  `500`,
	} {
		_, err := Parse(&text.File{Path: "/r/" + FileName, Bytes: []byte("rule \"tfwire_syntax\" {}\n" + content + "\n")}, known)
		if err == nil || !strings.HasPrefix(err.Error(), "/r/.tfwire.hcl:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want line 2 and %q", content, err, want)
		}
	}
}

func TestAllowMatchesSourcesAsTheEnginesReadThem(t *testing.T) {
	for _, c := range []struct {
		pattern, source     string
		terraform, openTofu bool
	}{
		{"HashiCorp/*", "hashicorp/AWS", true, true},
		{"hashicorp/*", "registry.terraform.io/hashicorp/aws", true, true},
		{"hashicorp/*", "mirror.example.com/hashicorp/aws", false, false},
		{"hashicorp/google*", "hashicorp/google-beta", true, true},
		{"hashicorp/aws", "hashicorp/awscc", false, false},
		{"registry.terraform.io/hashicorp/*", "hashicorp/aws", true, false},
		{"Mirror.Example.com:443/acme/*", "mirror.example.com/acme/net", true, true},
		{"*.example.com/*/*", "mirror.example.com/acme/net", true, true},
		{"*/*", "mirror.example.com/acme/net", false, false},
		{"*/*/*", "acme/net", true, true},
		{"acme/*", "terraform.io/builtin/terraform", true, true},
	} {
		s, err := Parse(&text.File{Path: "/r/" + FileName, Bytes: []byte(`allow = ["` + c.pattern + `"]`)}, known)
		for engine, want := range map[addrs.Engine]bool{addrs.Terraform: c.terraform, addrs.OpenTofu: c.openTofu} {
			if provider, _ := addrs.ParseProvider(c.source, engine); err != nil || s.Allows(provider) != want {
				t.Errorf("%s under %s: %s is not %v: %v", c.pattern, engine, c.source, want, err)
			}
		}
	}
}

func TestATreeTakesTheNearestFileAndEscapesItsDirectory(t *testing.T) {
	top := tempDir(t)
	inner := filepath.Join(top, "a[1]{x}")
	write(t, filepath.Join(top, FileName), `preset = "all"`)
	write(t, filepath.Join(inner, FileName), `exclude = ["old", "../other/*.tf"]`)
	tree, deep := NewTree(vfs.NewStore(), ReaderFor(known), Settings{}), filepath.Join(inner, "deep", "er")
	got, err := tree.For(deep), tree.Fault(deep)
	if err != nil || got.Preset != "" {
		t.Fatalf("got %+v, %v", got, err)
	}
	for path, want := range map[string]bool{"a[1]{x}/old/m/main.tf": true, "a[1]{x}/older": false, "a1x/old": false, "other/x.tf": true} {
		if got.Excludes(filepath.Join(top, path)) != want {
			t.Errorf("Excludes(%s) is not %v", path, want)
		}
	}
}

func TestReadNamesWhatItCannotRead(t *testing.T) {
	dir := tempDir(t)
	large := filepath.Join(dir, "large.hcl")
	write(t, large, "")
	if err := os.Truncate(large, syntax.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{dir: "not a regular file", large: "32 MiB", filepath.Join(dir, "gone"): "cannot read the settings"} {
		if _, err := Read(vfs.NewStore(), path, known); err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), path) != 1 {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestMergeLetsOptionsWinAndChangesNeitherSide(t *testing.T) {
	file := func() Settings {
		return Settings{
			Preset: All, Engine: addrs.OpenTofu, Exclude: []string{"/a"}, Sources: map[string]string{"a": "x/a", "b": "x/b"},
			Rules: map[finding.RuleName]Rule{"tfwire_syntax": {Enabled: new(true), Severity: finding.Warning}},
		}
	}
	base := file()
	got := base.Merge(Settings{Engine: addrs.AutoEngine, Exclude: []string{"/b"}, Sources: map[string]string{"b": "y/b"}}.WithRule("tfwire_syntax", Rule{Enabled: new(false)}))
	want := Settings{
		Preset: All, Engine: addrs.AutoEngine, Exclude: []string{"/a", "/b"}, Sources: map[string]string{"a": "x/a", "b": "y/b"},
		Rules: map[finding.RuleName]Rule{"tfwire_syntax": {Enabled: new(false), Severity: finding.Warning}},
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(file(), base); diff != "" {
		t.Error(diff)
	}
}
