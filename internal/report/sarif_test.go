package report

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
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
	if heading, _, _ := strings.Cut(docs.RulePage(rules.Names()[0]), "\n"); !strings.HasPrefix(*run.Tool.Driver.Rules[0].Help.Markdown, heading) {
		t.Error("the help is not the rule's page")
	}
	equal(t, *run.Results[0].Message.Text, `
"openstack" means hashicorp/openstack here, which does not exist

[providers.tf:4](1): its caller does, but sources are not inherited

Each module names the providers that it uses, whatever its callers declare for 100% of them:
  openstack = {{}}`)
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

func TestSARIFLinksOnlyToItsOwnLocations(t *testing.T) {
	result := everywhere(fileOf("a]({0}[.tf", "x").Range(0, 1), "[a](1) {0}").sarifLog().Runs[0].Results[0]
	const words = `\[a\](1) {{0}}`
	equal(t, result.Message.Text, words+"\n\n"+`[a\]({{0}}\[.tf:1](1): `+words+"\n\n"+words+"\n"+words+"\n  "+words)
	equal(t, result.Fixes[0].ArtifactChanges[0].Replacements[0].InsertedContent.Text, "[a](1) {0}")
}

func TestSARIFHelpLinksAreAbsoluteAndLeadToPages(t *testing.T) {
	links := 0
	for _, rule := range sample("").sarifLog().Runs[0].Tool.Driver.Rules {
		for _, link := range regexp.MustCompile(`\]\(([^)#]*)`).FindAllStringSubmatch(rule.Help.Markdown, -1) {
			if page, isOwn := strings.CutPrefix(link[1], project.Link("")); isOwn {
				_, err := os.Stat(filepath.Join(tools.Root(t), page))
				must(t, err)
				links++
			} else if !strings.HasPrefix(link[1], "https://") {
				t.Errorf("%s links to %q", rule.ID, link[1])
			}
		}
	}
	if links == 0 {
		t.Error("no page links to another")
	}
}

// The values are those that GitHub's upload step gives for these texts.
func TestLineHashesAreGitHubs(t *testing.T) {
	const four = "271789c17abda88f:1 54703d4cd895b18:1 180aee12dab6264:1 a23a3dc5e078b07b:1"
	for content, want := range map[string]string{"": "c129715d7a2bc9a3:1", "a\nb\nc\nd": four, "\ta \r\nb\r\nc\r\n  d": four} {
		var got []string
		for _, hash := range lineHashes(fileOf("main.tf", content)) {
			got = append(got, hash.value)
		}
		equal(t, strings.Join(got, " "), want)
	}
	repeated := lineHashes(fileOf("main.tf", strings.Repeat("x = 1\n", 40)))
	equal(t, repeated[1].value, strings.TrimSuffix(repeated[0].value, "1")+"2")
}

func TestLineHashSurvivesMovedLinesAndNeitherMergesNorReveals(t *testing.T) {
	fingerprints := func(r Report, i int) map[string]string { return r.sarifLog().Runs[0].Results[i].PartialFingerprints }
	r := sample("")
	file := r.Result.Findings[0].Range.File
	equal(t, fingerprints(sample("\n# moved\n"), 0)[lineHashKey], lineHashes(file)[0].value)

	r.Result.Findings = append(r.Result.Findings, r.Result.Findings[0])
	equal(t, fingerprints(r, 1)[lineHashKey], fingerprints(r, 1)[fingerprintKey])

	file = fileOf("main.tf", "provider \"x\" {\n  password = \"hunter2-Xy\"\n}\n")
	r = everywhere(at(file, "provider"), "words")
	conceal(r, at(file, `"hunter2-Xy"`))
	equal(t, fingerprints(r, 0)[lineHashKey], fingerprints(r, 0)[fingerprintKey])
}
