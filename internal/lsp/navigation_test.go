package lsp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func (e *editor) hover(name, words string) string {
	e.Helper()
	return ask[hover](e, "textDocument/hover", e.at(name, words)).Contents.Value
}

func (e *editor) definitions(name, words string) (quoted []string) {
	e.Helper()
	for _, found := range ask[[]location](e, "textDocument/definition", e.at(name, words)) {
		quoted = append(quoted, e.quote(found))
	}
	return quoted
}

func (e *editor) completions(name, words string) (labels []string) {
	e.Helper()
	for _, item := range ask[[]completionItem](e, "textDocument/completion", e.at(name, words)) {
		labels = append(labels, item.Label)
	}
	return labels
}

func TestHoverSaysWhatABlockGetsAndByWhichPath(t *testing.T) {
	e := start(t, passed)
	same(t, strings.Split(e.hover("site/cdn/main.tf", "aws_cloudfront"), "\n"),
		"**aws_cloudfront_distribution.cdn gets hashicorp/aws, configured as aws.west in ./**",
		"",
		"- its type selects the default aws (site/cdn/main.tf:7)",
		`- "aws" is declared as hashicorp/aws (site/cdn/main.tf:3)`,
		"- module.cdn is passed aws = aws.edge (site/main.tf:13)",
		"- module.site is passed aws.edge = aws.west (main.tf:13)",
		"- a provider block configures aws.west (main.tf:3)")
	for _, words := range []string{"provider = aws.‸edge", "[aws.‸edge]", "{ ‸aws = aws.edge", "{ aws = ‸aws.edge"} {
		contains(t, e.hover("site/main.tf", words), "configured as aws.west in ./")
	}
	same(t, []string{e.hover("site/main.tf", `"./cdn"`)}, "")

	e.replace("main.tf", "= aws.west", "= aws")
	contains(t, e.hover("site/cdn/main.tf", "aws_cloudfront"), "configured as aws in ./")
}

func TestHoverOfAModuleWithManyCallersStaysShort(t *testing.T) {
	archive := "-- shared/main.tf --\nresource \"aws_vpc\" \"a\" {}\n"
	for i := range 10 {
		archive += fmt.Sprintf("-- env%d/main.tf --\nprovider \"aws\" {}\nmodule \"shared\" { source = \"../shared\" }\n", i)
	}
	shown := start(t, archive).hover("shared/main.tf", "aws_vpc")
	same(t, []int{strings.Count(shown, "aws_vpc.a gets")}, mostChains)
	contains(t, shown, "in env0", "And 6 more")
}

func TestHoverWorksBelowALineThatIsBeingTyped(t *testing.T) {
	e := start(t, passed)
	e.replace("site/main.tf", "resource", "locals {\n  half = \nresource")
	shown := ask[hover](e, "textDocument/hover", e.at("site/main.tf", "provider = aws.‸edge"))
	contains(t, shown.Contents.Value, "configured as aws.west")
	same(t, []string{e.quote(location{e.uri("site/main.tf"), shown.Range})}, "site/main.tf: aws.edge")
}

func TestHoverKeepsNamesFromBecomingMarkdown(t *testing.T) {
	const archive = "-- main.tf --\nresource \"aws_vpc\" \"![x](https://example.com) <b> `c` *d* \\u001b\" {}\n"
	contains(t, start(t, archive).hover("main.tf", "aws_vpc"), "!\\[x\\](https\\:\\/\\/example.com) \\<b\\> \\`c\\` \\*d\\* \\\\x1b")

	plain := connect(t, cases.Unpack(t, cases.ParseTree(archive)), newServer(unhurried)).initialize(`{}`)
	shown := ask[hover](plain, "textDocument/hover", plain.at("main.tf", "aws_vpc")).Contents
	contains(t, shown.Kind+shown.Value, "plaintextaws_vpc.![x](https://example.com) <b> `c` *d* \\x1b gets")
}

func TestNoAnswerShowsACredential(t *testing.T) {
	const secret = "q7Zr4Lw9Xk2Vb8Nc5Tm1Hs6Jd3Fg0PaYeUiOoRtW"
	e := start(t, "-- main.tf --\nprovider \"aws\" {\n  version    = \"~> 5.0\"\n  secret_key = \""+secret+"\"\n}\n\nresource \"aws_vpc\" \"a\" {}\n")
	for _, typed := range []string{"", "resource {"} {
		e.set("main.tf", e.text("main.tf")+typed)
		e.await(func() bool {
			version := e.published("main.tf").Version
			return version != nil && *version == e.buffers["main.tf"].version
		})
		said, err := json.Marshal([]any{
			e.hover("main.tf", "aws_vpc"), e.hover("main.tf", "provider"), e.hover("main.tf", secret),
			e.actions("main.tf", "version"), e.actions("main.tf", secret), e.published("main.tf"), e.log(),
		})
		if contains(t, string(said), "configured as aws"); err != nil || strings.Contains(string(said), secret) {
			t.Errorf("%v: %s", err, said)
		}
	}
}

func TestDefinitionLeadsToTheBlockThatServesAReference(t *testing.T) {
	e := start(t, passed)
	found := ask[[]location](e, "textDocument/definition", e.at("site/main.tf", "provider = ‸aws.edge"))
	same(t, found, location{e.uri("main.tf"), span{position{2, 0}, position{2, len(`provider "aws"`)}}})
	same(t, e.definitions("main.tf", "{ ‸aws.edge"), "site/main.tf: aws.edge")
	same(t, e.definitions("site/main.tf", "aws_s3_bucket"))

	e.replace("main.tf", "aws.edge = aws.west", "")
	same(t, e.definitions("site/main.tf", "provider = ‸aws.edge"), "site/main.tf: aws.edge")
}

func TestCompletionOffersWhatCanBeNamedThere(t *testing.T) {
	for _, c := range []struct {
		name, typed string
		want        []string
	}{
		{"main.tf", "resource \"aws_vpc\" \"a\" {\n  provider = ‸\n}", []string{"aws", "aws.west"}},
		{"main.tf", "resource \"other_thing\" \"a\" {\n  provider = go‸\n}", []string{"aws", "aws.west", "google.eu"}},
		{"site/main.tf", "data \"aws_region\" \"a\" {\n  provider = aws.‸", []string{"aws", "aws.edge"}},
		{"main.tf", "module \"b\" {\n  source = \"./site\"\n  providers = {\n    ‸\n  }\n}", []string{"aws", "aws.edge"}},
		{"main.tf", "module \"b\" {\n  source = \"./site\"\n  providers = {\n    aws.edge = ‸\n  }\n}", []string{"aws", "aws.west"}},
		{"main.tf", "module \"b\" {\n  source = \"./site\"\n  providers = { aws = aws, aws.edge = aws.‸", []string{"aws", "aws.west"}},
		{"main.tf", "resource \"aws_vpc\" \"a\" {\n  cidr_block = ‸\n}", nil},
		{"main.tf", "resource \"aws_vpc\" \"a\" {\n  # provider = ‸\n}", nil},
	} {
		e := start(t, passed)
		e.set(c.name, e.text(c.name)+strings.Replace(c.typed, "‸", "", 1))
		same(t, e.completions(c.name, c.typed), c.want...)
	}
}

func TestHoverAndCompletionShowAKnownPlace(t *testing.T) {
	e := start(t, "-- main.tf --\nprovider \"aws\" {\n  alias  = \"a\"\n  region = \"eu-west-1\"\n}\n\nresource \"aws_vpc\" \"a\" {\n  provider = aws.a\n}\n")
	contains(t, e.hover("main.tf", "aws_vpc"), "configures aws.a for eu-west-1")
	items := ask[[]completionItem](e, "textDocument/completion", e.at("main.tf", "provider = aws.‸a"))
	same(t, []string{items[len(items)-1].Detail}, "hashicorp/aws, eu-west-1")
}

func TestACompletionReplacesTheWholeWord(t *testing.T) {
	e := start(t, passed)
	e.replace("site/main.tf", "provider = aws.edge", "/* é😀 */ provider = aws.e")
	items := ask[[]completionItem](e, "textDocument/completion", e.at("site/main.tf", "provider = aws.‸e"))
	last := items[len(items)-1]
	e.apply("site/main.tf", []textEdit{last.TextEdit})
	contains(t, last.Detail+e.text("site/main.tf"), "hashicorp/awsterraform", "*/ provider = aws.edge\n")
}

func FuzzSite(f *testing.F) {
	for _, typed := range []string{passed, "module \"a\" {\n  providers = { aws = aws.", "check {\n data {\n provider = ", "}) { provider = \"${"} {
		f.Add([]byte(typed), uint(len(typed)))
	}
	f.Fuzz(func(t *testing.T, content []byte, cursor uint) {
		offset := int(cursor % uint(len(content)+1))
		if at, found := siteAt(content, offset); found && (at.start > offset || at.end < offset || at.end > len(content)) {
			t.Errorf("the word at %d is %+v", offset, at)
		}
	})
}
