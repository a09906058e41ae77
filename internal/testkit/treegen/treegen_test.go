package treegen

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

func eachSample(seeds uint64, visit func(seed uint64, engine cases.Engine, s Sample)) {
	for seed := range seeds {
		for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
			visit(seed, engine, Generate(seed, engine))
		}
	}
}

func TestASeedAlwaysGivesTheSameTree(t *testing.T) {
	eachSample(100, func(seed uint64, engine cases.Engine, s Sample) {
		if diff := cmp.Diff(s, Generate(seed, engine)); diff != "" {
			t.Errorf("seed %d, %s: %s", seed, engine, diff)
		}
	})
}

func TestSeedsCoverEveryMutationAndKindOfFile(t *testing.T) {
	seen, undecided, total := map[string]bool{}, 0, 0
	eachSample(300, func(_ uint64, _ cases.Engine, s Sample) {
		for _, name := range s.Mutations {
			seen[name] = true
		}
		for name := range s.Files {
			seen[path.Base(name)] = true
		}
		if total++; s.Undecided {
			undecided++
		}
	})
	want := []string{"main.tf.json", "main.tofu", "override.tf", ".terraform.lock.hcl", "main.tftest.hcl"}
	for _, m := range mutations {
		want = append(want, m.name)
	}
	for _, name := range want {
		if !seen[name] {
			t.Errorf("no tree has %s", name)
		}
	}
	if undecided == 0 || undecided > total/20 {
		t.Errorf("%d of %d trees are undecided, want some and at most one in twenty", undecided, total)
	}
}

func eachRepository(seeds uint64, visit func(seed uint64, engine cases.Engine, r Repository)) {
	for seed := range seeds {
		for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
			visit(seed, engine, GenerateRepository(seed, engine))
		}
	}
}

func TestASeedAlwaysGivesTheSameRepository(t *testing.T) {
	eachRepository(100, func(seed uint64, engine cases.Engine, r Repository) {
		if diff := cmp.Diff(r, GenerateRepository(seed, engine)); diff != "" {
			t.Errorf("seed %d, %s: %s", seed, engine, diff)
		}
	})
}

func TestRepositoriesCoverEveryMutationPlaceAndKindOfFile(t *testing.T) {
	seen, undecided, total := map[string]bool{}, 0, 0
	eachRepository(500, func(_ uint64, _ cases.Engine, r Repository) {
		for _, name := range r.Mutations {
			seen[name] = true
		}
		for name := range r.Files {
			seen[path.Base(name)] = true
		}
		for name := range r.Links {
			seen["link "+path.Base(name)] = true
		}
		for _, root := range r.Roots {
			seen[root.Dir] = true
			total++
			if root.Undecided {
				undecided++
			}
		}
	})
	want := slices.Concat(otherRoots, []string{
		".gitignore", "user_override.tf", "draft.tf", "terraform.tfvars", "main.tftest.json", "main.tofutest.hcl",
		"link versions.tf", "link providers.tf", "link shared",
	})
	for _, m := range slices.Concat(fixableMutations, overrideMutations, cycleMutations, testMutations) {
		want = append(want, m.name)
	}
	for _, name := range want {
		if !seen[name] {
			t.Errorf("no repository has %s", name)
		}
	}
	if undecided > total/20 {
		t.Errorf("%d of %d roots are undecided, want at most one in twenty", undecided, total)
	}
}

func TestDraftsAreRefusedUntilTheyAreMended(t *testing.T) {
	for _, draft := range drafts {
		files := cases.Tree{"draft.tf": draft}
		if engines.Ask(t, cases.Terraform, files, ".").Accepted {
			t.Errorf("the engine accepts\n%s", draft)
		}
		if v := engines.Ask(t, cases.Terraform, WithoutUnrelatedErrors(files), "."); !v.Accepted {
			t.Errorf("%s\n%s", v, draft)
		}
	}
}

func TestNativeFilesParseAndAreFormatted(t *testing.T) {
	all := cases.Tree{}
	eachSample(200, func(seed uint64, engine cases.Engine, s Sample) {
		for name, text := range s.Files {
			if strings.HasSuffix(name, ".json") {
				continue
			}
			// terraform fmt goes by the extension, and passes over hidden files.
			name = fmt.Sprintf("%s-%d-%s.tf", engine, seed, strings.ReplaceAll(name, "/", "-"))
			if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); diags.HasErrors() {
				t.Errorf("%v\n%s", diags, text)
			}
			all[name] = text
		}
	})
	engines.Open(t, cases.Terraform, cases.Unpack(t, all)).Run("fmt", "-check", "-diff")
}
