package hook

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

func TestTheManifestHasThePatternAndTheEntries(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(tools.Root(t), ".pre-commit-hooks.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var hooks []struct{ ID, Entry, Files string }
	if err := yaml.Unmarshal(content, &hooks); err != nil {
		t.Fatal(err)
	}
	entries := map[string]string{}
	for _, h := range hooks {
		entries[h.ID] = h.Entry
		if h.Files != Files.String() {
			t.Errorf("%s has the pattern %s", h.ID, h.Files)
		}
	}
	if diff := cmp.Diff(Entries, entries); diff != "" {
		t.Error(diff)
	}
}

const gone = "\x00"

// selected stages some edits of a tree, and returns what the hook tfwire checks when pre-commit passes them.
func selected(t *testing.T, before, edits cases.Tree) string {
	after := maps.Clone(before)
	maps.Copy(after, edits)
	maps.DeleteFunc(after, func(_, content string) bool { return content == gone })
	dir := cases.UnpackChange(t, before, after)
	cases.Git(t, dir, "add", "-A")
	cases.WriteTree(t, dir, cases.Tree{"app/scratch/main.tf": ""})
	passed := filter(edits.Names(), func(name string) bool { return edits[name] != gone && Files.MatchString(name) })
	call, err := NewCall(dir, append([]string{"check", "--pre-commit"}, passed...), passed)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(call.Paths, " ")
}

func TestWhatAChangeSelects(t *testing.T) {
	before := cases.Tree{
		"app/main.tf":         `locals { a = file("${path.module}/files/boot.sh"), b = file("../shared/zones.json"), c = "package.json" }`,
		"app/files/boot.sh":   "",
		"app/.tool-versions":  "nodejs 22\nterraform 1.9.0\n",
		"app/testdata/x.tf":   "",
		"apple/main.tf":       "",
		"shared/zones.json":   "{}",
		"site/inventory.yml":  "plugin: cloud.terraform.terraform_provider",
		"site/ansible.cfg":    "",
		"atlantis.yaml":       "projects:\n- dir: apple\n",
		"live/root.hcl":       `locals { region = yamldecode(file(find_in_parent_folders("region.yaml"))) }`,
		"live/_common/db.hcl": "",
		"live/eu/region.yaml": "", "live/eu/db/terragrunt.hcl": `include { path = "${get_repo_root()}/live/_common/db.hcl" }`,
		"live/us/region.yaml": "", "live/us/terragrunt.stack.hcl": "",
	}
	const live = "live/eu/db/terragrunt.hcl live/us/terragrunt.stack.hcl"
	for _, c := range []struct{ name, content, want string }{
		{"apple/main.tf", gone, "apple/main.tf"},
		{"app/testdata/x.tf", "{", ""},
		{"app/prod.auto.tfvars", "", "app/prod.auto.tfvars"},
		{"app/providers.tf.j2", "", "app/main.tf"},
		{"notes.tf.md", "", ""},
		{"app/.tfwire.hcl", "", "app/main.tf"},
		{"shared/.tfwire.hcl", "", "shared/.tfwire.hcl"},

		{"app/.tool-versions", "nodejs 24\nterraform 1.9.0\n", ""},
		{"app/.tool-versions", "nodejs 22\nopentofu 1.9.0\n", "app/main.tf"},
		{"app/.tool-versions", gone, "app/main.tf"},
		{".opentofu-version", "1.11.5", "app/main.tf apple/main.tf " + live},
		{"live/.config/mise/config.toml", "[tools]\nopentofu = '1.11'", live},
		{"mise.toml", "[tools]\nnode = '22'", ""},
		{"atlantis.yaml", "projects:\n- dir: apple\n- dir: app\n", ""},
		{"atlantis.yaml", "projects:\n- {dir: ./apple, terraform_distribution: opentofu}\n", "apple/main.tf"},
		{"app/atmos.yaml", "base_path: .", "app/main.tf"},

		{"app/files/boot.sh", gone, "app/main.tf"},
		{"shared/zones.json", "[]", "app/main.tf"},
		{"apple/files/boot.sh", "", ""},
		{"package.json", "{}", ""},
		{"app/compose.yaml", "", ""},
		{"site/ansible.cfg", gone, "site/inventory.yml"},

		{"live/us/terragrunt.stack.hcl", "#", "live/us/terragrunt.stack.hcl"},
		{"live/us/terragrunt.stack.hcl", gone, "live/us/terragrunt.stack.hcl"},
		{"live/eu/region.yaml", "a: b", "live/eu/region.yaml"},
		{"live/eu/region.yaml", gone, "live/eu/db/terragrunt.hcl"},
		{"live/root.hcl", gone, "live/eu/db/terragrunt.hcl live/root.hcl live/us/terragrunt.stack.hcl"},
		{"live/_common/db.hcl", gone, "live/_common/db.hcl live/eu/db/terragrunt.hcl"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := selected(t, before, cases.Tree{c.name: c.content}); got != c.want {
				t.Errorf("%q selects %q, want %q", c.content, got, c.want)
			}
		})
	}
}

func TestTheUsersPatternsHoldForWhatIsNotPassed(t *testing.T) {
	const hooks = "repos:\n- hooks:\n"
	for config, want := range map[string]string{
		"":                                  "a/gone.tf a/main.tf b/gone.tf b/main.tf",
		"exclude: ^a/":                      "b/gone.tf b/main.tf",
		"\ufefffiles: ^(?!b/)\r\nrepos: []": "a/gone.tf a/main.tf",
		hooks + "  - id: tfwire\n    exclude: |\n      (?x)^(\n        a/.* | # old\n        (?P<n>b)/gone\\.tf\n      )\\Z\n":  "b/main.tf",
		hooks + "  - {id: other, exclude: ^a/}\n  - {id: tfwire-fix}\n  - {id: tfwire, files: ^a/}":                             "a/gone.tf a/main.tf",
		hooks + "  - {id: tfwire, files: ^a/, args: [--quiet]}\n  - {id: tfwire, files: ^b/}":                                   "b/gone.tf b/main.tf",
		hooks + "  - {id: wiring, entry: bin/tfwire check --pre-commit --quiet, exclude: ^b/}":                                  "a/gone.tf a/main.tf",
		hooks + "  - {id: other, files: '(?a)x'}\n  - {id: twice, args: [], args: []}\n  - {id: tfwire, files: ^a/}":            "a/gone.tf a/main.tf",
		hooks + "  - &h {id: other, files: &p ^a/}\n  - {<<: *h, id: tfwire, exclude: gone}\n  - {id: tfwire-fix, exclude: *p}": "a/main.tf",
		hooks + "  - {id: tfwire, files: '(?a)x'}":                                                                              "",
		"exclude: '('": "",
	} {
		before := cases.Tree{configFile: config, "a/main.tf": "", "a/gone.tf": "", "b/main.tf": "", "b/gone.tf": ""}
		if got := selected(t, before, cases.Tree{"a/gone.tf": gone, "b/gone.tf": gone, ".terraform-version": "1.9.0"}); got != want {
			t.Errorf("%q selects %q, want %q", config, got, want)
		}
	}
}
