package report

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

var atRepo = Paths{WorkDir: "/repo", Repository: "/repo"}

func fileOf(name, content string) *text.File {
	return &text.File{Path: "/repo/" + name, Bytes: []byte(content)}
}

// at returns the first place where the file holds part.
func at(file *text.File, part string) text.Range {
	start := strings.Index(string(file.Bytes), part)
	return file.Range(start, start+len(part))
}

func render(t *testing.T, r Report, format Format, style Style) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("%s\ngot:\n%s", diff, got)
	}
}

// sample has a finding with every part. Above moves it down by some lines.
func sample(above string) Report {
	child := fileOf("modules/compute/main.tf", above+`resource "openstack_compute_instance_v2" "web" {`+"\n}\n")
	root := fileOf("providers.tf", "terraform {\n  required_providers {\n    openstack = {\n      source = \"terraform-provider-openstack/openstack\"\n")
	return Report{
		Paths: atRepo,
		Result: &check.Result{Findings: []finding.Finding{{
			Rule: "tfwire_implicit_namespace", Severity: finding.Error, Subject: "openstack",
			Message: `"openstack" means hashicorp/openstack here, which does not exist`,
			Range:   at(child, `"openstack_compute_instance_v2"`), Label: "this module declares no source",
			Related: []finding.Related{{Message: "its caller does, but sources are not inherited", Range: at(root, `"terraform-provider-openstack/openstack"`)}},
			Help:    "Each module names the providers that it uses, whatever its callers declare for 100% of them:\n  openstack = {}",
			Fix:     &finding.Fix{Title: "declare that source in modules/compute/versions.tf", Safe: true, Edits: []text.Edit{text.CreateFile("/repo/modules/compute/versions.tf", "terraform {}\n")}},
		}},
			Skipped: []finding.Skipped{{Path: "/repo/old", Kind: finding.SkippedExcluded, Reason: "it is excluded"}}},
	}
}

func TestText(t *testing.T) {
	equal(t, render(t, sample(""), Text, Style{}), `
error[tfwire_implicit_namespace]: "openstack" means hashicorp/openstack here,
  which does not exist
  --> modules/compute/main.tf:1:10
   |
 1 | resource "openstack_compute_instance_v2" "web" {
   |          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ this module declares no source
  ::: providers.tf:4:16
   |
 4 |       source = "terraform-provider-openstack/openstack"
   |                ----------------------------------------
   |                its caller does, but sources are not inherited
   = help: Each module names the providers that it uses, whatever its callers
     declare for 100% of them:
       openstack = {}
   = fix: declare that source in modules/compute/versions.tf
     (tfwire check --fix)

`)
}

func TestOnlyACommandIsContinuedOnAnotherLine(t *testing.T) {
	equal(t, strings.Join(codeLines("  tofu state replace-provider example.com/old/a example.com/new/a", 50), "\n"), `
  tofu state replace-provider example.com/old/a \
    example.com/new/a`)
	const block = `  terraform { required_providers { a = { source = "example.com/new/a" } } }`
	equal(t, strings.Join(codeLines(block, 50), "\n"), block)
}

func TestOnlyAStyleAddsColour(t *testing.T) {
	if got := render(t, sample(""), Text, Style{Color: true}); !strings.HasPrefix(got, "\x1b[1;31merror[tfwire_implicit_namespace]") {
		t.Errorf("got %q", got)
	}
}

func TestCompactPathsStartAtTheWorkingDirectory(t *testing.T) {
	r := sample("")
	r.WorkDir = "/repo/envs"
	equal(t, render(t, r, Compact, Style{}), `
../modules/compute/main.tf:1:10: error: "openstack" means hashicorp/openstack here, which does not exist [tfwire_implicit_namespace]
`)
}

func TestAnnotationPathsStartAtTheRepository(t *testing.T) {
	r := sample("")
	r.WorkDir = "/repo/envs"
	equal(t, render(t, r, GitHub, Style{}), "::error file=modules/compute/main.tf,line=1,endLine=1,col=10,endColumn=41,title=tfwire_implicit_namespace::"+
		`modules/compute/main.tf:1:10: "openstack" means hashicorp/openstack here, which does not exist%0A`+
		"providers.tf:4:16: its caller does, but sources are not inherited%0A"+
		"help: Each module names the providers that it uses, whatever its callers declare for 100%25 of them:%0A  openstack = {}%0A"+
		"fix: declare that source in modules/compute/versions.tf (tfwire check --fix)\n")
}

func TestJSON(t *testing.T) {
	var got, want any
	if err := json.Unmarshal([]byte(render(t, sample(""), JSON, Style{})), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`{"version": 1, "findings": [{
		"rule": "tfwire_implicit_namespace", "severity": "error",
		"message": "\"openstack\" means hashicorp/openstack here, which does not exist",
		"help": "Each module names the providers that it uses, whatever its callers declare for 100% of them:\n  openstack = {}",
		"range": {"file": "modules/compute/main.tf", "start": {"line": 1, "column": 10, "byte": 9}, "end": {"line": 1, "column": 41, "byte": 40}},
		"related": [{"message": "its caller does, but sources are not inherited",
			"range": {"file": "providers.tf", "start": {"line": 4, "column": 16, "byte": 68}, "end": {"line": 4, "column": 56, "byte": 108}}}],
		"fix": {"title": "declare that source in modules/compute/versions.tf", "safe": true, "edits": [{"create": true, "text": "terraform {}\n",
			"range": {"file": "modules/compute/versions.tf", "start": {"line": 1, "column": 1, "byte": 0}, "end": {"line": 1, "column": 1, "byte": 0}}}]}
	}], "skipped": [{"path": "old", "reason": "it is excluded"}]}`), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	equal(t, render(t, Report{Result: &check.Result{}}, JSON, Style{}), "{\n  \"version\": 1,\n  \"findings\": [],\n  \"skipped\": []\n}\n")
}

// everywhere returns a report that has some text in each place that a user's files can reach.
func everywhere(r text.Range, words string) Report {
	return Report{
		Paths: atRepo,
		Result: &check.Result{Findings: []finding.Finding{{
			Rule: "tfwire_syntax", Severity: finding.Warning, Message: words, Label: words, Subject: words, Range: r,
			Help:    words + "\n" + words + "\n  " + words,
			Related: []finding.Related{{Message: words, Range: r}},
			Fix:     &finding.Fix{Title: words, Safe: true, Edits: []text.Edit{text.Replace(r, words)}},
		}},
			Skipped: []finding.Skipped{{Path: r.File.Path, Reason: words}}},
	}
}

func TestNoFormatLetsUserTextSteerATerminalOrARunner(t *testing.T) {
	const words = "::stop-commands::x \x1b[2J \a \u009b \u202e \u2028 \xff ##[error]x ##vso[task.x] \r::error::y\n::error::z"
	file := fileOf(words+",a=b.tf", words)
	r := everywhere(file.Range(0, 5), words+strings.Repeat(" ::error::wrapped", 20))
	for _, format := range Formats {
		got := render(t, r, format, Style{})
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x1b\a\r\u009b\u202e\u2028") || strings.Contains(got, "##[") || strings.Contains(got, "##vso[") {
			t.Errorf("%s lets something through:\n%q", format, got)
		}
		commands := 0
		for line := range strings.Lines(got) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") && !strings.HasPrefix(line, "::: ") {
				commands++
			}
		}
		if want := map[Format]int{GitHub: 1}[format]; commands != want {
			t.Errorf("%s has %d commands:\n%s", format, commands, got)
		}
	}
	var decoded jsonDocument
	if err := json.Unmarshal([]byte(render(t, everywhere(file.Range(0, 5), words), JSON, Style{})), &decoded); err != nil {
		t.Fatal(err)
	}
	equal(t, decoded.Findings[0].Message, strings.ToValidUTF8(words, "\uFFFD"))
	if head, _, _ := strings.Cut(render(t, r, GitHub, Style{})[2:], "::"); strings.Count(head, ",") != 5 || !strings.HasSuffix(head, "title=tfwire_syntax") {
		t.Errorf("a path breaks out of its property: %s", head)
	}
}

// conceal masks a report's result, as a check does.
func conceal(r Report, secret text.Range) {
	r.Result.Mask = finding.NewMask([]text.Range{secret})
	r.Result.Findings[0] = r.Result.Mask.Finding(r.Result.Findings[0])
	r.Result.Skipped[0].Reason = r.Result.Mask.Text(r.Result.Skipped[0].Reason)
}

func TestNoFormatShowsASecret(t *testing.T) {
	for secret, sign := range map[string]string{
		`"hunter2-Xy"`: "hunter2",
		`"swordfish"`:  "swordfish",
		"<<EOT\n  MIIEvQ-line-one\n  MIIEvQ-line-two\nEOT": "MIIEvQ",
	} {
		content := `provider "x" { password = ` + secret + " }\n"
		file, other := fileOf("main.tf", content), fileOf("copy.tf", content)
		for _, r := range []text.Range{at(file, "provider"), at(file, secret), at(file, sign), at(file, " }"), at(other, sign)} {
			report := everywhere(r, "password = "+secret)
			conceal(report, at(file, secret))
			for _, format := range Formats {
				if got := render(t, report, format, Style{}); strings.Contains(got, sign) || !strings.Contains(got, finding.Stars) || strings.Contains(got, `"safe": true`) {
					t.Errorf("%s:\n%s", format, got)
				}
			}
		}
	}
}

func TestAPasswordThatIsAPlainWordGarblesNoName(t *testing.T) {
	r := sample("")
	want := render(t, r, Text, Style{})
	conceal(r, at(fileOf("secret.tf", `password = "openstack"`), `"openstack"`))
	equal(t, render(t, r, Text, Style{}), want)
}

func TestOnlyJSONListsEveryRelatedRange(t *testing.T) {
	r := sample("")
	f := &r.Result.Findings[0]
	caller := finding.Related{Message: "one of many callers", Range: f.Range}
	f.Related = append(slices.Repeat([]finding.Related{caller}, 300), f.Related...)
	for format, want := range map[Format]int{Text: 5, GitHub: 5, JUnit: 5, SARIF: 2 * 5, JSON: 300} {
		got := render(t, r, format, Style{})
		if strings.Count(got, caller.Message) != want || !strings.Contains(got, "its caller does") {
			t.Errorf("%s:\n%.3000s", format, got)
		}
	}
	for i := range f.Related {
		f.Related[i].Message = strconv.Itoa(i)
	}
	if got := render(t, r, Text, Style{}); !strings.Contains(got, "note: 291 more related places") {
		t.Error(got)
	}
}
