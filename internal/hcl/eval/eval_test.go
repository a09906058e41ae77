package eval_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

const locals = `
name  = "web"
sites = { b = 2, a = var.a }
first = local.second
second = local.first
`

// surroundings returns a child module of a repository, beside which lies a file that is not the repository's.
func surroundings(t testing.TB) eval.Env {
	dir := cases.Unpack(t, cases.Tree{
		"outside": "secret", "repository/.git/config": "secret",
		"repository/child/note": "inside", "repository/child/greeting": "hello ${who} and ${other}",
	})
	repository := filepath.Join(dir, "repository")
	if err := os.Symlink(filepath.Join(dir, "outside"), filepath.Join(repository, "link")); err != nil {
		t.Skip(err)
	}
	env := eval.Env{
		Store: vfs.NewStore(), Repository: repository, WorkDir: repository, ModuleDir: filepath.Join(repository, "child"),
		Locals: map[string]*syntax.Attribute{},
	}
	for _, local := range syntax.Parse(&text.File{Bytes: []byte(locals)}, syntax.Native).Attributes {
		env.Locals[local.Name] = local
	}
	return env
}

func parse(written string) *syntax.Expr {
	return syntax.ParseExpression(&text.File{Bytes: []byte(written)})
}

// texts holds expressions and what is known of them, with ? for each hole.
var texts = map[string]string{
	`"${upper(local.name)}-${var.x}"`:          "WEB-?",
	`format("%s/%s", path.module, var.x)`:      "child/?",
	`join(",", [for k, v in local.sites : k])`: "a,b",
	`local.first`:                 "?",
	`try(var.x, "fallback")`:      "?",
	`timestamp()`:                 "?",
	`file("${path.module}/note")`: "inside",
	`file("note")`:                "?",
	`templatefile("child/greeting", { who = local.name })`: "hello web and ?",
	`file("../outside")`:                                       "?",
	`file("link")`:                                             "?",
	`filebase64("link")`:                                       "?",
	`templatefile("child/../../outside", {})`:                  "?",
	`file(".git/config")`:                                      "?",
	`yamldecode("a: &x [1]\nb: *x").b[0]`:                      "1",
	`jsondecode("1e999999999")`:                                "?",
	`replace(format("%4000s", ""), " ", format("%4000s", ""))`: "?",
}

func TestText(t *testing.T) {
	env := surroundings(t)
	for written, want := range texts {
		if got := strings.ReplaceAll(eval.New(env).Text(parse(written)).Value, eval.Hole, "?"); got != want {
			t.Errorf("%s: got %.60q, want %q", written, got, want)
		}
	}
}

func TestKeysAreKnownWhereValuesAreNot(t *testing.T) {
	scope := eval.New(surroundings(t))
	if keys, known := scope.Keys(parse("local.sites")); !known || !slices.Equal(keys, []string{"a", "b"}) {
		t.Errorf("got %q, %t", keys, known)
	}
	if keys, known := scope.Keys(parse(`toset(["a", var.b])`)); known {
		t.Errorf("got %q", keys)
	}
}

func TestScopesOfOneAccountShareItsBudget(t *testing.T) {
	env := eval.Env{Account: &eval.Account{}}
	eval.New(env).Value(parse("[for a in range(1000) : [for b in range(1000) : [a, b]]]"))
	if value, known := eval.New(env).String(parse(`upper("a")`)); known {
		t.Errorf("got %q from an empty account", value)
	}
}

func FuzzText(f *testing.F) {
	for written := range texts {
		f.Add(written)
	}
	f.Add(`"%{ for a in var.l }${a}%{ endfor }%{ if var.c }x%{ else }y%{ endif }"`)
	env := surroundings(f)
	f.Fuzz(func(t *testing.T, written string) {
		got := eval.New(env).Text(parse(written))
		if strings.Count(got.Value, eval.Hole) != len(got.Holes) || strings.Contains(got.Value, "secret") && !strings.Contains(written, "cr") {
			t.Fatalf("%d holes in %.200q", len(got.Holes), got.Value)
		}
	})
}
