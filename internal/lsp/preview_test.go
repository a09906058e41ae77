package lsp

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/rules"
)

func TestAnEditInASmallTreeIsCheckedThereFirst(t *testing.T) {
	const modules, known = 100, "teams/t0/parts/part0/main.tf:21 implicit_namespace"
	s, sizes := newServer(unhurried), make(chan int, 100)
	s.session = check.NewSession(&rules.Rule{Gravest: finding.Error, Check: func(p *rules.Pass) { sizes <- len(p.Modules) }})
	e := connect(t, cases.Unpack(t, estate.Generate(modules)), s).initialize(modern)
	e.expect(known)
	for _, step := range []struct {
		name, old, text string
		want            []string
		previewed       bool
	}{
		{estate.RootFile, "= aws.replica\n", "= \"aws.replica\"\n", []string{estate.RootFile + ":21 quoted_reference", known}, true},
		{estate.RootFile, "= \"aws.replica\"\n", "= aws.replica\n", []string{known}, true},
		{estate.SharedFile, "variable", "data \"x_y\" \"z\" {}\nvariable", []string{estate.SharedFile + ":1 implicit_namespace", known}, false},
	} {
		ask[any](e, "textDocument/hover", e.at(step.name, step.old)) // so that the last check knows the file as open
		e.replace(step.name, step.old, step.text)
		e.expect(step.want...)
		var seen []int
		for len(sizes) > 0 {
			seen = append(seen, <-sizes)
		}
		if (slices.Min(seen) < estate.TeamSize) != step.previewed || seen[len(seen)-1] != modules+1 {
			t.Errorf("%s: checks of %v modules", step.name, seen)
		}
	}
}

func TestAnEditOfAUnitIsCheckedThereFirst(t *testing.T) {
	const units, name = 8, "live/u0/terragrunt.hcl"
	tree := cases.Tree{"lib/main.tf": "resource \"aws_vpc\" \"a\" {}\n"}
	for i := range units {
		tree[fmt.Sprintf("live/u%d/terragrunt.hcl", i)] = "terraform {\n  source = \"../../lib\"\n}\n"
	}
	s, sizes := newServer(unhurried), make(chan int, 100)
	s.session = check.NewSession(&rules.Rule{Gravest: finding.Error, Check: func(p *rules.Pass) { sizes <- len(p.Roots) }})
	e := connect(t, cases.Unpack(t, tree), s).initialize(modern)
	ask[any](e, "textDocument/hover", e.at(name, "source"))
	e.replace(name, "../../lib", "../../gone")
	e.expect(name + ":2 syntax")
	var seen []int
	for len(sizes) > 0 {
		seen = append(seen, <-sizes)
	}
	same(t, seen[len(seen)-2:], 1, units)
}
