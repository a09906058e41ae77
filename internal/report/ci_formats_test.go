package report

import (
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
)

func TestGitLab(t *testing.T) {
	r := sample("")
	r.WorkDir = "/repo/envs"
	equal(t, render(t, r, GitLab, Style{}), `
[
  {
    "description": "\"openstack\" means hashicorp/openstack here, which does not exist",
    "check_name": "tfwire_implicit_namespace",
    "fingerprint": "872bd74022b4eced52a8b0328fca44a8:1",
    "severity": "critical",
    "location": {
      "path": "modules/compute/main.tf",
      "lines": {
        "begin": 1,
        "end": 1
      }
    }
  }
]
`)
	equal(t, sample("\n\n").gitlabIssues()[0].Fingerprint, r.gitlabIssues()[0].Fingerprint)
	equal(t, render(t, Report{Result: &check.Result{}}, GitLab, Style{}), "[]\n")
}

func TestCheckstyle(t *testing.T) {
	r := sample("")
	r.Result.Failures = []string{"a rule broke down"}
	r.Result.Findings = append(r.Result.Findings, finding.Finding{
		Rule: "tfwire_other", Severity: finding.Notice, Message: "more", Range: at(r.Result.Findings[0].Range.File, "}"),
	})
	equal(t, render(t, r, Checkstyle, Style{}), xml.Header+`<checkstyle version="4.3">
  <file name="modules/compute/main.tf">
    <error line="1" column="10" severity="error" message="&#34;openstack&#34; means hashicorp/openstack here, which does not exist" source="tfwire_implicit_namespace"></error>
    <error line="2" column="1" severity="info" message="more" source="tfwire_other"></error>
  </file>
  <exception>a rule broke down</exception>
</checkstyle>
`)
}

func TestJUnit(t *testing.T) {
	r := everywhere(fileOf("main.tf", "x").Range(0, 1), "words")
	r.Result.Failures = []string{"broke"}
	equal(t, render(t, r, JUnit, Style{}), xml.Header+`<testsuites name="tfwire" tests="2" failures="1" errors="1">
  <testsuite name="tfwire" tests="2" failures="1" errors="1" skipped="0">
    <testcase classname="main.tf" name="tfwire_syntax: words">
      <failure type="warning" message="words">main.tf:1:1: words&#xA;main.tf:1:1: words&#xA;help: words&#xA;words&#xA;  words&#xA;fix: words (tfwire check --fix)</failure>
    </testcase>
    <testcase classname="tfwire" name="provider wiring">
      <error message="broke">broke</error>
    </testcase>
  </testsuite>
</testsuites>
`)
}

func TestJUnitPassesOnlyIfAModuleWasChecked(t *testing.T) {
	for modules, wantSkipped := range []bool{true, false} {
		suite := Report{Result: &check.Result{Modules: modules}}.junitReport().Suite
		if suite.Tests != 1 || suite.Failures != 0 || (suite.Cases[0].Skipped != nil) != wantSkipped {
			t.Errorf("%d modules: %+v", modules, suite)
		}
	}
}

func TestHostileTextStaysTextAndTwinsStayApart(t *testing.T) {
	const markup = `]]></failure><error a="'&amp;<!-- <?x `
	const words, shown = markup + "\x00\x1b\xff\r\n\t\uffff", markup + `\x00\x1b\xff\x0d\n\t` + "\ufffd"
	r := everywhere(fileOf(words, "x").Range(0, 1), words)
	r.Result.Findings = slices.Repeat(r.Result.Findings, 2)

	var junit junitReport
	must(t, xml.Unmarshal([]byte(render(t, r, JUnit, Style{})), &junit))
	first, second := junit.Suite.Cases[0], junit.Suite.Cases[1]
	equal(t, first.ClassName, shown)
	equal(t, first.Failure.Message, shown)
	equal(t, second.Name, first.Name+" (2)")

	var checkstyle checkstyleReport
	must(t, xml.Unmarshal([]byte(render(t, r, Checkstyle, Style{})), &checkstyle))
	equal(t, checkstyle.Files[0].Name, shown)
	equal(t, checkstyle.Files[0].Errors[1].Message, shown)

	var issues []gitlabIssue
	must(t, json.Unmarshal([]byte(render(t, r, GitLab, Style{})), &issues))
	equal(t, issues[0].Description, Escape(words))
	equal(t, issues[0].Location.Path, strings.ToValidUTF8(words, "\ufffd"))
	if issues[0].Fingerprint == issues[1].Fingerprint {
		t.Error("GitLab would keep only one of the two")
	}
}

func TestAnnotationsSayWhenGitHubHidesSome(t *testing.T) {
	for _, c := range []struct {
		errors, warnings, notices int
		want                      string
	}{
		{10, 10, 10, ""},
		{11, 10, 9, "11 errors"},
		{0, 12, 10, "12 warnings and 10 notices"},
		{0, 0, 11, "11 notices"},
	} {
		r := sample("")
		f := r.Result.Findings[0]
		r.Result.Findings = nil
		for i, number := range []int{c.errors, c.warnings, c.notices} {
			f.Severity = finding.Severities[i]
			r.Result.Findings = append(r.Result.Findings, slices.Repeat([]finding.Finding{f}, number)...)
		}
		got := render(t, r, GitHub, Style{})
		note, hasNote := strings.CutPrefix(got, "::notice title=tfwire::There are ")
		if hasNote != (c.want != "") || hasNote && !strings.HasPrefix(note, c.want+",") || strings.Count(got, " file=") != len(r.Result.Findings) {
			t.Errorf("%+v:\n%.300s", c, got)
		}
	}
}
