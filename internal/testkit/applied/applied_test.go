package applied

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

func TestFindingsAgreeWithThePlan(t *testing.T) {
	eachSeed(t, func(t trial) {
		applied := t.apply()
		if len(applied.Errors) > 0 {
			t.Count("left out: the engine refuses the first tree: " + applied.Errors[0].Summary)
			return
		}
		p := t.read(applied, t.plan(t.After, applied.State))
		if p.refused {
			t.Count("left out: the engine refuses the changed tree: " + p.Errors[0].Summary)
			return
		}
		t.countOutcome(p)

		dir, elsewhere := cases.UnpackChange(t, t.Before, t.After), t.TempDir()
		cases.Git(t, dir, "add", "--all")
		cases.WriteTree(t, elsewhere, cases.Tree{"pulled.tfstate": applied.State})
		withState := t.check(dir, "--state", filepath.Join(elsewhere, "pulled.tfstate"))
		t.compare("stranding with the state", t.After, p, p.notPresent, withState.of(strandedRule))

		withBase := t.check(dir, "--base", "HEAD")
		t.compare("stranding with the base", t.After, p, p.stranded, withBase.of(strandedRule))
		t.compare("failing plan with the base", t.After, p, p.notPresent, withBase.of(strandedRule).failing())
		t.compare("relocation", t.After, p, p.relocated, withBase.of(relocatedRule))

		stranded := withBase.of(strandedRule)
		if slices.ContainsFunc(stranded, func(f finding) bool { return f.Fix == nil }) {
			t.Count("strandings without a fix")
			t.Logf("no fix:\n%s", stranded)
		} else if len(stranded) > 0 {
			t.fix(dir, applied)
		}
	})
}

// fix wants a plan that succeeds after the fix, and judges the findings that remain by that plan.
func (t trial) fix(dir string, applied engines.Outcome) {
	t.Count("strandings with a fix")
	remaining := t.check(dir, "--base", "HEAD", "--fix", "--unsafe-fixes")
	fixed := cases.ReadTree(t, dir)
	p := t.read(applied, t.plan(fixed, applied.State))
	if p.fails() || len(p.stranded.must) > 0 {
		t.disagree("failed fix", fixed, account(p, remaining))
		return
	}
	t.compare("stranding after the fix", fixed, p, p.stranded, remaining.of(strandedRule))
	t.compare("relocation after the fix", fixed, p, p.relocated, remaining.of(relocatedRule))
}

func (t trial) countOutcome(p plan) {
	if len(p.relocated.may) > 0 || len(p.stranded.may) > 0 {
		t.Count("changes with a resource that is left out, since the files cannot decide")
	}
	switch {
	case p.fails():
		t.Count("plans that fail for a stranding")
	case len(p.stranded.must) > 0:
		t.Count("plans that destroy through a configuration that has lost its settings")
	case len(p.relocated.must) > 0:
		t.Count("plans that look for an object in another zone")
	case len(p.relocated.may) > 0 || len(p.stranded.may) > 0:
		t.Count("plans whose only harm is to such a resource")
	default:
		t.Count("harmless plans")
	}
}

// compare holds the findings of one rule against a plan, resource by resource.
func (t trial) compare(what string, after cases.Tree, p plan, want expectation, found findings) {
	t.Helper()
	named, cut := found.resources()
	if len(found) > 0 && len(named) == 0 {
		t.Fatalf("the findings name no resource:\n%s", found)
	}
	if cut {
		t.Count("comparisons in which a finding names only some of its resources")
	}
	if missed := want.must.except(named); len(missed) > 0 && !cut {
		t.disagree("missed "+what, after, fmt.Sprintln(missed)+account(p, found))
	}
	if extra := named.except(want.must, want.may); len(extra) > 0 && !want.open {
		t.disagree("false "+what, after, fmt.Sprintln(extra)+account(p, found))
	}
}

func account(p plan, found findings) string {
	text := found.String()
	for _, d := range p.Errors {
		text += fmt.Sprintln("plan", d)
	}
	for _, read := range p.Reads {
		if read.ReadIn != read.CreatedIn {
			text += fmt.Sprintf("plan: %s is in %s, and is looked for in %s\n", read.Address, read.CreatedIn, read.ReadIn)
		}
	}
	return text
}
