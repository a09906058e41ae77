package engines

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A Diagnostic is one error or warning from an engine.
type Diagnostic struct {
	Stage    string `json:"stage"` // "init" or "validate"
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Range    struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
		} `json:"start"`
	} `json:"range"`
}

func (d Diagnostic) String() string {
	place := ""
	if d.Range.Filename != "" {
		place = fmt.Sprintf(" %s:%d", d.Range.Filename, d.Range.Start.Line)
	}
	text := strings.Join(strings.Fields(d.Summary+" | "+d.Detail), " ")
	return fmt.Sprintf("%s %s%s: %.400s", d.Stage, d.Severity, place, text)
}

// A Verdict is what an engine made of a configuration.
type Verdict struct {
	Accepted    bool         `json:"accepted"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	// Wiring is empty unless the configuration is accepted.
	Wiring Wiring `json:"wiring"`
}

// Errors returns the diagnostics for which the engine refused the configuration.
func (v Verdict) Errors() []Diagnostic {
	return slices.DeleteFunc(slices.Clone(v.Diagnostics), func(d Diagnostic) bool { return d.Severity != "error" })
}

func (v Verdict) String() string {
	lines := []string{"the engine refuses it"}
	if v.Accepted {
		lines = []string{"the engine accepts it"}
	}
	for _, d := range v.Diagnostics {
		if line := d.String(); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Ask runs init and validate in the directory root of a copy of the tree.
//
// The mirror serves the hashicorp providers of the catalog and any other source that the tree names,
// and every provider is a stub that takes any argument, so only wiring can fail. Stubs match no real
// lock hash. Modules must be local.
func Ask(t testing.TB, engine cases.Engine, tree cases.Tree, root string) Verdict {
	t.Helper()
	return AskWithVersions(t, engine, tree, root, VersionsFor(tree))
}

// AskWithVersions is Ask with a mirror that has each provider in the given versions.
// What two trees select can be compared only if both were offered the same.
func AskWithVersions(t testing.TB, engine cases.Engine, tree cases.Tree, root string, versions []string) Verdict {
	t.Helper()
	top := t.TempDir()
	s := Open(t, engine, filepath.Join(top, filepath.FromSlash(root)))
	cases.WriteTree(t, top, tree)
	cases.WriteTree(t, s.mirror, stubPackages(t, engine, tree, versions))
	s.Setenv("GOGC", "off") // the engine is too short-lived to gain from collecting

	var v Verdict
	if !v.record(s, "init", "-backend=false") {
		return v
	}
	stubs := startStubs(t, installedProviders(t, s.dir), readUsage(tree))
	defer stubs.stop()
	s.Setenv("TF_REATTACH_PROVIDERS", stubs.reattachment(t))
	log := filepath.Join(top, "validate.log")
	s.Setenv("TF_LOG_CORE", "debug")
	s.Setenv("TF_LOG_PATH", log)
	v.Accepted = v.record(s, "validate")
	if v.Accepted {
		v.Wiring = Wiring{Providers: lockedProviders(t, s.dir), Resources: loggedResources(t, log), Settings: stubs.settings()}
	}
	return v
}

// record runs one stage, keeps its diagnostics and reports whether it passed.
func (v *Verdict) record(s *Session, stage string, flags ...string) bool {
	s.t.Helper()
	output, status := s.Try(append([]string{stage, "-json"}, flags...)...)
	for _, d := range parseDiagnostics(output) {
		// Every install from a mirror draws this warning.
		if !strings.HasPrefix(d.Summary, "Incomplete lock file information") {
			d.Stage = stage
			v.Diagnostics = append(v.Diagnostics, d)
		}
	}
	if status != 0 && len(v.Errors()) == 0 {
		summary := fmt.Sprintf("exit status %d", status)
		v.Diagnostics = append(v.Diagnostics, Diagnostic{Stage: stage, Severity: "error", Summary: summary, Detail: output})
	}
	return status == 0
}

// parseDiagnostics reads both shapes of -json output: init's stream and validate's one object.
func parseDiagnostics(output string) []Diagnostic {
	var found []Diagnostic
	for decoder := json.NewDecoder(strings.NewReader(output)); ; {
		var message struct {
			Diagnostic  *Diagnostic  `json:"diagnostic"`
			Diagnostics []Diagnostic `json:"diagnostics"`
		}
		if decoder.Decode(&message) != nil {
			return found
		}
		if message.Diagnostic != nil {
			found = append(found, *message.Diagnostic)
		}
		found = append(found, message.Diagnostics...)
	}
}
