package diff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/diff"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	provider       = "provider \"aws\" { region = \"eu-west-1\" }\n"
	longestComment = 65_536
)

type outputs struct {
	text, markdown, json string
	decoded              diff.Diff
}

// relocate changes the region in all files of a tree.
func relocate(t *testing.T, before cases.Tree) outputs {
	after := maps.Clone(before)
	for name, content := range after {
		after[name] = strings.ReplaceAll(content, "eu-west-1", "us-east-1")
	}
	return render(t, before, after)
}

func render(t *testing.T, before, after cases.Tree) (all outputs) {
	t.Helper()
	dir := cases.UnpackChange(t, before, after)
	request := check.Request{WorkDir: dir, Paths: []string{dir}, Settings: settings.Settings{Base: "HEAD"}, Unverified: true}
	result, err := check.NewSession().Check(request)
	if err != nil {
		t.Fatal(err)
	}
	d := diff.New(report.Report{Paths: report.Paths{WorkDir: dir}, Result: result}, dir)
	for format, into := range map[report.Format]*string{report.Text: &all.text, diff.Markdown: &all.markdown, report.JSON: &all.json} {
		var out strings.Builder
		if err := d.Write(&out, format, report.Style{}); err != nil {
			t.Fatal(err)
		}
		*into = out.String()
	}
	if err := json.Unmarshal([]byte(all.json), &all.decoded); err != nil {
		t.Fatal(err)
	}
	if len(all.markdown) >= longestComment {
		t.Errorf("the Markdown has %d bytes", len(all.markdown))
	}
	return all
}

func (all outputs) mustSay(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(all.text, phrase) || !strings.Contains(all.markdown, phrase) {
			t.Errorf("the text or the Markdown lacks %q", phrase)
		}
	}
}

func repeat(times int, format string) (code string) {
	for i := range times {
		code += fmt.Sprintf(format+"\n", i)
	}
	return code
}

func TestManyResourcesAreOutlinedForPeopleAndWholeInJSON(t *testing.T) {
	all := relocate(t, cases.Tree{
		"main.tf":   provider + repeat(200, `resource "aws_vpc" "v%d" {}`) + repeat(12, `module "m%d" { source = "./m" }`),
		"m/main.tf": repeat(50, `resource "aws_subnet" "s%d" {}`),
	})
	all.mustSay(t, "800 resources relocated", "aws_vpc.* (200)", "module.m0.* (50)", "and 300 more")
	if lines := strings.Count(all.text, "\n"); lines > 20 {
		t.Errorf("the text has %d lines", lines)
	}
	if c := all.decoded.Roots[0].Changes[0]; len(c.Addresses) != 800 || c.AddressesCut {
		t.Errorf("JSON has %d addresses", len(c.Addresses))
	}
}

func TestRootsWithOneCauseAreShownOnce(t *testing.T) {
	tree := cases.Tree{"m/main.tf": provider + `resource "aws_vpc" "v" {}`}
	for i := range 60 {
		tree[fmt.Sprintf("r%02d/main.tf", i)] = `module "m" { source = "../m" }`
	}
	all := relocate(t, tree)
	all.mustSay(t, "In each of 60 roots", "60 resources relocated")
	if strings.Count(all.text, "module.m.aws_vpc.v") != 1 || len(all.decoded.Roots) != 60 {
		t.Error("want the change once in the text, and for each root in JSON")
	}
}

func TestACommentThatIsCutSaysSoAndClosesWhatItOpens(t *testing.T) {
	tree := cases.Tree{}
	for i := range 45 {
		tree[fmt.Sprintf("r%02d/main.tf", i)] = repeat(14, "provider \"aws\" {\n  alias = \"a%d\"\n  region = \"eu-west-1\"\n}\n"+
			`resource "aws_vpc" "`+strings.Repeat("v", 200)+`%[1]d" { provider = aws.a%[1]d }`)
	}
	all := relocate(t, tree)
	all.mustSay(t, "630 resources relocated", "2 more causes", "more roots with changes")
	shown := strings.Count(all.markdown, "\n#### ")
	closed := strings.Count(all.markdown, "\n```\n") == shown && strings.Count(all.markdown, "</details>") == 1
	if !closed || !strings.Contains(all.markdown, fmt.Sprintf("Not shown: %d more roots", 45-shown)) {
		t.Errorf("%d roots are shown, and the end is:\n%s", shown, all.markdown[len(all.markdown)-500:])
	}
	if len(all.decoded.Roots) != 45 || len(all.decoded.Roots[44].Changes) != 14 {
		t.Error("JSON is not whole")
	}
}

func TestWorkDoesNotGrowWithPaths(t *testing.T) {
	root := `module "top" { source = "../m0" }`
	tree := cases.Tree{"a/main.tf": root, "b/main.tf": root, "m40/main.tf": `resource "aws_vpc" "v" {}`}
	for level := range 40 {
		tree[fmt.Sprintf("m%d/main.tf", level)] = repeat(2, fmt.Sprintf(`module "c%%d" { source = "../m%d" }`, level+1))
	}
	tree["m0/provider.tf"] = provider
	all := relocate(t, tree)
	all.mustSay(t, "In each of 2 roots", fmt.Sprint(int64(1)<<40, " resources"), "such as module.top.")
	if c := all.decoded.Roots[0].Changes[0]; len(c.Addresses) != 100 || !c.AddressesCut {
		t.Errorf("JSON has %d addresses", len(c.Addresses))
	}
}

func TestTextFromFilesStaysText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs odd file names")
	}
	const odd = "`` @team <img> [a](b)\n```\n::error::\x1b[2J"
	code := "provider \"aws\" { region = \"eu-west-1 ``` @team \\u001b[2J\" }\n" + `resource "aws_vpc" "v" {}`
	all := relocate(t, cases.Tree{odd + "/main.tf": code, odd + "2/main.tf": code + "{"})
	all.mustSay(t, "@team <img>", "is not compared")
	if found := regexp.MustCompile("(?m)\x1b|^\\s*::").FindString(all.text + all.markdown + all.json); found != "" {
		t.Errorf("an output has %q", found)
	}
	prose := regexp.MustCompile("(?ms)^````\\w+\n.*?^````$|```` [^\n]*? ````").ReplaceAllString(all.markdown, "")
	if strings.Contains(prose, "@team") || strings.Contains(prose, "<img>") {
		t.Errorf("outside code, the Markdown has:\n%s", prose)
	}
}

func TestCredentialsOfBothRevisionsAreMasked(t *testing.T) {
	const code = "provider \"vault\" {\n  address = \"https://me:heron-%[1]s-pass@%[1]s.example.com/%[2]s\"\n  token = %[2]q\n}\n" +
		`resource "vault_mount" "m" {}`
	all := render(t,
		cases.Tree{"main.tf": fmt.Sprintf(code, "old", "q7Zr4heron9Xk2Vb8Nc5Tm1Hs6Jd3Fg0P")},
		cases.Tree{"main.tf": fmt.Sprintf(code, "new", "w3Lp8heron5Rt1Yu7Io2As9Df4Gh6Jk0Z")})
	all.mustSay(t, "old.example.com", "new.example.com")
	if strings.Contains(all.text+all.markdown+all.json, "heron") {
		t.Error("a credential is shown")
	}
}
