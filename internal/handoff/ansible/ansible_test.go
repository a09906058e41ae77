package ansible

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/text"
)

const heading = "plugin: cloud.terraform.terraform_provider\n"

func fileOf(content string) *text.File { return &text.File{Path: "/a.yml", Bytes: []byte(content)} }

func TestWhatIsPastALimitOrBrokenIsNoInventory(t *testing.T) {
	for name, rest := range map[string]string{
		"flow nesting":   "a: " + strings.Repeat("[", 501) + strings.Repeat("]", 501),
		"open brackets":  "a: " + strings.Repeat("[", 200_000),
		"block nesting":  "a:\n" + strings.Repeat("- ", 200_000) + "b",
		"size":           "a: " + strings.Repeat("b", maxYAMLSize),
		"two documents":  "---\na: 1",
		"unknown alias":  "a: *b",
		"merge conflict": "<<<<<<< HEAD\na: 1\n=======\n",
		"Jinja":          "{% if a %}\nb: 1\n{% endif %}",
		"Latin-1":        "a: caf\xe9",
	} {
		if parseInventory(fileOf(heading+rest)) != nil {
			t.Errorf("%s is read", name)
		}
	}
}

func TestAliasesAreNotExpanded(t *testing.T) {
	bomb := heading + "a0: &a0 [x, x]\nloop: &loop [*loop]\n"
	for i := range 200 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	inventory := parseInventory(fileOf(bomb + "project_path: *a200\nmine: *a200\n"))
	if keys := inventory.UnknownKeys(); len(keys) != 1 || keys[0].Range.Text() != "mine" || len(inventory.projectPaths()) > 0 {
		t.Errorf("got %v and %q", keys, inventory.projectPaths())
	}
}

func TestRangesCountBytes(t *testing.T) {
	inventory := parseInventory(fileOf(text.BOM + "{é: ü, 'plugin': \"cloud.terraform.terraform_provider\",\r\n  search_child_modules: No}"))
	value, _ := inventory.skipsChildModules()
	got := []string{inventory.UnknownKeys()[0].Range.Text(), inventory.PluginRange.Text(), value.Text()}
	if want := []string{"é", `"cloud.terraform.terraform_provider"`, "No"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func inputsOf(arguments string) []string {
	var spelt []string
	for _, command := range shell.Parse(eval.Text{Value: arguments}) {
		for _, input := range Inputs(command.Words) {
			spelt = append(spelt, fmt.Sprintf("%s %s", input.Role, input.Word.Value))
		}
	}
	return spelt
}

func TestInputs(t *testing.T) {
	got := inputsOf("-vvv -ia --inventory=b -l c.yml -e d=e.yml -e@f.yml --check g.yaml acme.web.site --private-key")
	want := []string{"inventory a", "inventory b", "file d=e.yml", "variables file f.yml", "playbook g.yaml", "file acme.web.site"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzInputs(f *testing.F) {
	f.Add("-i a, -e @b.yml --tags=c d.yml -u")
	f.Fuzz(func(t *testing.T, arguments string) {
		if got := inputsOf(arguments); len(got) > len(arguments) {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzInventory(f *testing.F) {
	for _, seed := range []string{"search_child_modules: 'no'\r\n", "project_path:\n- a\n- &b b\n<<: {é: *b}", "? [a]\n: |\n  b\n\"c\\n\": !!str d\rE: \u2028 f"} {
		f.Add(heading + seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		inventory := parseInventory(fileOf(content))
		if inventory == nil {
			return
		}
		inventory.MissingOptions()
		inventory.projectPaths()
		ranges := []text.Range{inventory.PluginRange}
		for _, key := range inventory.UnknownKeys() {
			ranges = append(ranges, key.Range)
		}
		if value, skips := inventory.skipsChildModules(); skips {
			ranges = append(ranges, value)
		}
		for _, r := range ranges {
			if r.Start > r.End || r.End > len(content) {
				t.Errorf("%d to %d is no range", r.Start, r.End)
			}
		}
	})
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{"collections:", "collections: ~", "collections:\r-", "collections: &a\n- b", "{collections: [\n{name: a}]}", text.BOM + "  collections:\r\n   -   name: a\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		list := parseCollectionList(fileOf(content))
		if list == nil {
			return
		}
		if addition, ok := list.Addition(); ok {
			after := text.Change{Before: list.Key.File, Edits: []text.Edit{addition}}.After()
			if first := parseCollectionList(fileOf(string(after))).items.Content[0]; first.Value != Collection && (len(first.Content) != 2 || first.Content[1].Value != Collection) {
				t.Errorf("the fix gives %q", after)
			}
		}
	})
}

func FuzzSetting(f *testing.F) {
	f.Add("[inventory]\r\n  Enable_Plugins: ini, ; a\n\n   auto\n[b]\nenable_plugins=")
	f.Fuzz(func(t *testing.T, content string) {
		if found := readSetting(fileOf(content), "inventory", "enable_plugins"); !found.key.IsZero() && !strings.EqualFold(found.key.Text(), "enable_plugins") {
			t.Errorf("the key is %q", found.key.Text())
		}
	})
}
