package terragrunt_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func summarise(store *vfs.Store, units []*terragrunt.Unit) (all []string) {
	for _, u := range units {
		summary := fmt.Sprint(u.Dir, u.ModuleDir, u.Partial, u.Reads)
		for _, file := range u.Files(store) {
			summary += fmt.Sprintf(" %s %q", file.Name, file.Source.Bytes)
		}
		for _, fault := range u.Faults {
			summary += fmt.Sprint(" ", fault.Message, fault.Related)
		}
		all = append(all, summary)
	}
	return all
}

func TestTheCacheEvaluatesOnlyWhatHasChanged(t *testing.T) {
	const include = "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
	unit := func(source string) string { return include + fmt.Sprintf("terraform {\n  source = %q\n}\n", source) }
	tree := cases.Tree{
		"root.hcl": "locals {\n  common = read_terragrunt_config(find_in_parent_folders(\"common.hcl\"))\n}\n" +
			generating("p", "p.tf", "overwrite_terragrunt", "local.common.locals.text"),
		"common.hcl":            "locals {\n  text = file(\"text\")\n}\n",
		"text":                  "\xff",
		"live/a/terragrunt.hcl": unit("../../lib"),
		"live/b/terragrunt.hcl": unit("../../lib"),
		"live/c/terragrunt.hcl": unit("../../other"),
		"live/r/terragrunt.hcl": unit("git::https://example.com/r.git"),
		"lib/main.tf":           "",
		"other/p.tf":            signatureLine,
	}
	top, disk, overlay := cases.Unpack(t, tree), vfs.NewStore(), vfs.Overlay{}
	typeIn := func(name, content string) func() {
		path := filepath.Join(top, name)
		return func() { overlay[path] = vfs.NewFile(path, []byte(content)) }
	}
	large := strings.Repeat(".", 4<<10) // units share such a local
	var fetched *remote.Module
	find := func(terragrunt.RemoteSource) *remote.Module { return fetched }
	var cache terragrunt.Cache
	last := cache.Load(disk, top, candidates(top, tree), find)
	for _, step := range []struct {
		name      string
		change    func()
		evaluated string
	}{
		{"nothing", func() {}, ""},
		{"a file that was no text", typeIn("text", "# one"+large), "a b c r"},
		{"a file that a shared one reads", typeIn("text", "# two"+large), "a b c r"},
		{"a unit", typeIn("live/a/terragrunt.hcl", "\n"+unit("../../lib")), "a"},
		{"a shared local, after a unit", typeIn("text", "# three"+large), "a b c r"},
		{"a module", typeIn("lib/main.tf", "# more\n"), ""},
		{"a call that is not copied", typeIn("lib/main.tf", "module \"m\" {\n  source = \"../other\"\n}\n"), "a b"},
		{"a file that is overwritten", typeIn("other/p.tf", "# mine\n"), "c"},
		{"a source is fetched", func() { fetched = &remote.Module{Dir: filepath.Join(top, "lib"), PackageDir: top} }, "r"},
		{"a nearer file, unsaved", typeIn("live/common.hcl", "locals {\n  text = \"# near\"\n}\n"), "a b c r"},
		{"a nearer file, saved", func() {
			cases.WriteTree(t, top, cases.Tree{"live/root.hcl": generating("q", "q.tf", "skip", `"# q"`)})
			disk.Refresh()
		}, "a b c r"},
	} {
		step.change()
		store := disk.With(overlay)
		units := cache.Load(store, top, candidates(top, tree), find)
		got, want := summarise(store, units), summarise(store, new(terragrunt.Cache).Load(store, top, candidates(top, tree), find))
		if !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", step.name, got, want)
		}
		var evaluated []string
		for _, u := range units {
			if !slices.Contains(last, u) {
				evaluated = append(evaluated, filepath.Base(u.Dir))
			}
		}
		if got := strings.Join(evaluated, " "); got != step.evaluated {
			t.Errorf("%s: evaluated %q, want %q", step.name, got, step.evaluated)
		}
		if units[0].Generated[0].File != units[1].Generated[0].File {
			t.Errorf("%s: a and b do not share their generated file", step.name)
		}
		last = units
	}
}
