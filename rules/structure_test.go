package rules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/rules"
)

func ruleSource(t *testing.T, name finding.RuleName) string {
	t.Helper()
	source, err := os.ReadFile(strings.TrimPrefix(string(name), "tfwire_") + ".go")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestNoRuleIsLong(t *testing.T) {
	for _, name := range rules.Names() {
		if lines := strings.Count(ruleSource(t, name), "\n"); lines > 200 {
			t.Errorf("%s has %d lines: move what it decides into the model", name, lines)
		}
	}
}

func TestNoRuleUsesAnother(t *testing.T) {
	files := map[finding.RuleName]*ast.File{}
	for _, name := range rules.Names() {
		file, err := parser.ParseFile(token.NewFileSet(), "", ruleSource(t, name), 0)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = file
	}
	for name, file := range files {
		for _, ident := range file.Unresolved {
			for otherName, other := range files {
				if other.Scope.Lookup(ident.Name) != nil {
					t.Errorf("%s uses %s of %s", name, ident.Name, otherName)
				}
			}
		}
	}
}

func TestNoRuleReadsSyntaxOrComparesEngines(t *testing.T) {
	forbidden := regexp.MustCompile(`\.(Attribute|Block|BlocksOf|Items|Elements|Node|IsJSON|Text)\(|addrs\.(Terraform|OpenTofu)|internal/hcl`)
	for _, name := range rules.Names() {
		if found := forbidden.FindString(ruleSource(t, name)); found != "" {
			t.Errorf("%s has %q: ask the model instead", name, found)
		}
	}
}
