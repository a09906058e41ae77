package engines

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// An Outcome is what came of an apply or a plan with the provider of PlaceSource.
type Outcome struct {
	Errors []Diagnostic `json:"errors"`
	// Zones has the zone of each configuration that the engine has used, in order.
	Zones []string `json:"zones"`
	// State is what an apply has written.
	State string `json:"state"`
	// Reads has the objects that a plan has refreshed.
	Reads []Read `json:"reads"`
	// Forgotten has the addresses that a plan takes out of the state without destroying their objects.
	Forgotten []string `json:"forgotten"`
	// Changes has the action and the address of each planned change, such as "delete place_thing.a".
	Changes []string `json:"changes,omitempty"`
}

// A Read is the refresh of one object.
type Read struct {
	// Address is that of the resource instance, after any moves.
	Address   string `json:"address"`
	CreatedIn string `json:"created_in"`
	ReadIn    string `json:"read_in"`
}

// Apply applies the root at the top of a tree. Its modules must be local, and its only provider that of PlaceSource.
func Apply(t testing.TB, engine cases.Engine, tree cases.Tree) Outcome {
	t.Helper()
	dir := t.TempDir()
	outcome := runWithPlace(t, engine, dir, tree, "apply", "-auto-approve")
	if len(outcome.Errors) == 0 {
		state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
		if err != nil {
			t.Fatal(err)
		}
		outcome.State = string(state)
	}
	return outcome
}

// Reapply applies such a tree to a state that Apply has returned. The provider can only create, so no object may change or go.
func Reapply(t testing.TB, engine cases.Engine, tree cases.Tree, state string) Outcome {
	t.Helper()
	tree = maps.Clone(tree)
	tree["terraform.tfstate"] = state
	return Apply(t, engine, tree)
}

// Plan plans such a tree against a state that Apply has returned.
func Plan(t testing.TB, engine cases.Engine, tree cases.Tree, state string) Outcome {
	t.Helper()
	dir := t.TempDir()
	cases.WriteTree(t, dir, cases.Tree{"terraform.tfstate": state})
	return runWithPlace(t, engine, dir, tree, "plan")
}

// runWithPlace needs no init: the engine attaches to the provider, and finds the manifest of modules written.
func runWithPlace(t testing.TB, engine cases.Engine, dir string, tree cases.Tree, command string, flags ...string) Outcome {
	t.Helper()
	cases.WriteTree(t, dir, tree)
	cases.WriteTree(t, dir, cases.Tree{".terraform/modules/modules.json": moduleManifest(t, tree)})
	address, provider := defaultHosts[engine]+"/"+PlaceSource, newPlace()
	server, addr := startServer(t, address, provider)
	defer server.Stop()

	s := Open(t, engine, dir)
	s.Setenv("GOGC", "off")
	s.Setenv("TF_REATTACH_PROVIDERS", stubServers{address: {server, addr, provider.stub}}.reattachment(t))
	output, status := s.Try(append([]string{command, "-json"}, flags...)...)

	provider.mu.Lock()
	defer provider.mu.Unlock()
	outcome := Outcome{
		Errors: Verdict{Diagnostics: parseDiagnostics(output)}.Errors(),
		Zones:  slices.Compact(slices.Sorted(maps.Values(provider.zones))),
	}
	if status != 0 && len(outcome.Errors) == 0 {
		t.Fatalf("%s: exit status %d\n%s", command, status, output)
	}
	outcome.addEvents(output, provider.readIn)
	return outcome
}

// addEvents reads the stream of -json, which gives the address of each id that the provider was asked about.
func (o *Outcome) addEvents(output string, readIn map[string]string) {
	for decoder := json.NewDecoder(strings.NewReader(output)); ; {
		var event struct {
			Type         string
			Hook, Change struct {
				Resource struct{ Addr string }
				Action   string
				ID       string `json:"id_value"`
			}
		}
		if decoder.Decode(&event) != nil {
			return
		}
		if event.Type == "planned_change" {
			o.Changes = append(o.Changes, event.Change.Action+" "+event.Change.Resource.Addr)
		}
		switch {
		case event.Type == "refresh_complete" && event.Hook.ID != "":
			o.Reads = append(o.Reads, Read{event.Hook.Resource.Addr, path.Dir(event.Hook.ID), readIn[event.Hook.ID]})
		case event.Type == "planned_change" && event.Change.Action == "remove":
			o.Forgotten = append(o.Forgotten, event.Change.Resource.Addr)
		}
	}
}

// moduleManifest returns what init would write of a tree's calls.
func moduleManifest(t testing.TB, tree cases.Tree) string {
	t.Helper()
	type record struct{ Key, Source, Dir string }
	records := []record{{Dir: "."}}
	for i := 0; i < len(records); i++ {
		caller := records[i]
		for name, text := range tree {
			if path.Dir(name) != caller.Dir || path.Ext(name) != ".tf" {
				continue
			}
			file, _ := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos) // the engine reports what does not parse
			for _, block := range file.Body.(*hclsyntax.Body).Blocks {
				if block.Type == "module" {
					source, _ := block.Body.Attributes["source"].Expr.Value(nil)
					key := strings.TrimPrefix(caller.Key+"."+block.Labels[0], ".")
					records = append(records, record{key, source.AsString(), path.Join(caller.Dir, source.AsString())})
				}
			}
		}
	}
	manifest, err := json.Marshal(map[string][]record{"Modules": records})
	if err != nil {
		t.Fatal(err)
	}
	return string(manifest)
}
