package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

func checkForEach(p *Pass, c *wiring.ProviderConfig) {
	switch {
	case c.BadAlias:
	case c.ForEach == nil:
		checkStrayEach(p, c)
	case c.Module.Engine == addrs.OpenTofu && c.Alias != "":
		checkForEachValue(p, c)
		checkSharedForEach(p, c)
	}
}

func checkStrayEach(p *Pass, c *wiring.ProviderConfig) {
	if !strings.Contains(c.Block.Braces.Text(), "each.") {
		return
	}
	for _, argument := range configs.Arguments(c.Block) {
		for _, mention := range argument.References() {
			if mention.Root == "each" && !argument.InOptionalBlock() && c.Validated() {
				f := blockFault(c.ProviderConfig, mention.Range, "not in scope", "%s is used in a provider block without for_each", mention.Address())
				f.Help = loopAdvice(c.Module, c.Name)
				p.Report(c.Module, f)
				return
			}
		}
	}
}

func checkForEachValue(p *Pass, c *wiring.ProviderConfig) {
	m, value := c.Module, &c.ForEach.Value
	f := blockFault(c.ProviderConfig, value.Range, "", "a provider's for_each must be a map or a set of strings")
	known, origin := m.Scope().Value(value), m.FollowLocals(value)
	if configs.IsConditional(origin) {
		known = cty.DynamicVal
	}
	variable := soleVariable(m, origin)
	switch kind, dynamic := known.Type(), m.NotStatic(c.ForEach); {
	case dynamic != nil:
		f.Message = fmt.Sprintf("a provider's for_each must be known before planning, but this needs %s", dynamic.Needs)
		f.Help = "It may use only constants, variables, locals and built-in functions."
		f.Label, f.Related = "not static", []finding.Related{related(dynamic.Range, "known only at plan or apply")}
	case configs.CallsFunction(origin, "sensitive") || variable != nil && writtenAs(variable, "sensitive", "true"):
		f.Message, f.Label = "a provider's for_each cannot be sensitive", "a sensitive value"
	case kind.IsTupleType() || kind.IsListType() || configs.MakesList(origin) || variable != nil && writtenAs(variable, "type", "list("):
		if f.Label = "a list"; !holdsOtherThanStrings(known) {
			f.Fix = new(refactor.Plan).WrapInCall(value, "toset").Fix("wrap it in toset()", true)
		}
	case kind.IsPrimitiveType() || known.IsNull() || kind.IsSetType() && holdsOtherThanStrings(known):
		f.Label = "a value of another kind"
	default:
		return
	}
	p.Report(m, f)
}

func holdsOtherThanStrings(collection cty.Value) bool {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return false
	}
	return slices.ContainsFunc(collection.AsValueSlice(), func(element cty.Value) bool { return element.IsKnown() && element.Type() != cty.String })
}

// soleVariable returns the variable that is an expression's whole value, or nil.
func soleVariable(m *wiring.Module, expr *syntax.Expr) *syntax.Block {
	name, _ := strings.CutPrefix(expr.Range.Text(), "var.")
	return m.Variables[name]
}

func writtenAs(block *syntax.Block, name, prefix string) bool {
	argument := block.Attribute(name)
	return argument != nil && strings.HasPrefix(argument.Value.Range.Text(), prefix)
}

func checkSharedForEach(p *Pass, c *wiring.ProviderConfig) {
	if len(configs.References(c.ForEach)) == 0 {
		return
	}
	spelling := configs.Canonical(&c.ForEach.Value)
	for _, r := range c.Module.ProviderConfigRefs {
		if r.LocalProviderConfig != c.LocalProviderConfig || r.InstanceKey == nil || r.Block == nil || r.Block.Type != "resource" && r.Block.Type != "module" {
			continue
		}
		if forEach := r.Block.Attribute("for_each"); forEach != nil && configs.Canonical(&forEach.Value) == spelling {
			p.Report(c.Module, finding.Finding{
				Severity: finding.Warning, Subject: r.Block.Header.Text(), Range: forEach.Value.Range, Label: "the same as its provider's",
				Message: fmt.Sprintf("this shares its for_each with %s, so removing a key also removes the provider that has to destroy it", c),
				Help:    "Loop here over a subset, such as the keys whose value is not null, so that a provider instance can outlive its resources for one apply.",
				Related: []finding.Related{related(c.ForEach.Value.Range, "the provider's for_each")},
			})
		}
	}
}
