package report

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/rules"
)

// oasisSchema takes the schema from the source of go-sarif. Its own validation
// would see only the fields that its types know, not the document as written.
func oasisSchema(t *testing.T) *jsonschema.Schema {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	_, literal, _ := strings.Cut(string(source), "`")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(literal[:strings.LastIndex(literal, "`")]))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(t, compiler.AddResource(sarifSchema, document))
	schema, err := compiler.Compile(sarifSchema)
	must(t, err)
	return schema
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSARIFIsValid(t *testing.T) {
	schema := oasisSchema(t)
	validate := func(log string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		must(t, err)
		return schema.Validate(document)
	}
	file := fileOf("a:b c/é#?%.tf", "one\ntwo\n")
	odd := everywhere(file.Range(2, 6), "[click](https://example.com)")
	odd.Result.Findings[0].Severity = finding.Notice
	odd.Result.Findings[0].Related = append(odd.Result.Findings[0].Related, odd.Result.Findings[0].Related...)
	odd.Result.Findings[0].Fix.Edits = append(odd.Result.Findings[0].Fix.Edits, text.Remove(fileOf("emptied.tf", "x").Range(0, 1)))
	for _, r := range []Report{{Result: &check.Result{}}, sample(""), odd} {
		must(t, validate(render(t, r, SARIF, Style{})))
	}
	if validate(strings.ReplaceAll(render(t, sample(""), SARIF, Style{}), "startLine", "firstLine")) == nil {
		t.Error("the schema takes anything")
	}
	result := odd.sarifLog().Runs[0].Results[0]
	equal(t, result.Locations[0].PhysicalLocation.ArtifactLocation.URI, "./a:b%20c/%C3%A9%23%3F%25.tf")
	equal(t, result.Locations[0].Message.Text, `\[click\](https://example.com)`)
}

func TestSARIFCarriesHelpRelatedPlacesAndFixes(t *testing.T) {
	var log sarif.Report
	must(t, json.Unmarshal([]byte(render(t, sample(""), SARIF, Style{})), &log))
	run := log.Runs[0]
	equal(t, *run.Tool.Driver.Rules[0].Help.Markdown, docs.RulePage(rules.Names()[0]))
	equal(t, *run.Results[0].RelatedLocations[0].PhysicalLocation.ArtifactLocation.URI, "providers.tf")
	equal(t, *run.Results[0].Fixes[0].ArtifactChanges[0].Replacements[0].InsertedContent.Text, "terraform {}\n")
	equal(t, *run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "Not seen: it is excluded")
}

func TestFingerprintsSurviveMovedLinesAndTellFindingsApart(t *testing.T) {
	fingerprints := func(r Report) (all []string) {
		for _, result := range r.sarifLog().Runs[0].Results {
			all = append(all, result.PartialFingerprints[fingerprintKey])
		}
		return all
	}
	first, moved := sample(""), sample("\n\n# moved\n")
	moved.WorkDir, moved.Result.Findings[0].Message = "/repo/modules", "reworded"
	equal(t, fingerprints(moved)[0], fingerprints(first)[0])
	// Code hosts have stored this value, so it must never change.
	equal(t, fingerprints(first)[0], "872bd74022b4eced52a8b0328fca44a8:1")

	first.Result.Findings = append(first.Result.Findings, first.Result.Findings[0], first.Result.Findings[0])
	first.Result.Findings[1].Subject = "another"
	if all := fingerprints(first); all[0] == all[1] || all[0] == all[2] || all[1] == all[2] {
		t.Errorf("got %q", all)
	}
}
