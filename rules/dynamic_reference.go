package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/generator"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_dynamic_reference",
	Summary: "A reference to a provider configuration is computed or wrongly keyed",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkDynamicReference,
})

func checkDynamicReference(p *Pass) {
	for _, m := range p.Modules {
		for _, refs := range m.RefusedRefs() {
			f := describeRefusedRefs(refs)
			f.Severity, f.Range = finding.Error, refs[0].Range()
			for _, r := range refs[1:] {
				f.Related = append(f.Related, related(r.Range(), "the same here"))
			}
			p.Report(m, f)
		}
	}
}

func describeRefusedRefs(refs []wiring.Ref) finding.Finding {
	switch r := refs[0]; r.Status {
	case wiring.RefWrapped:
		return describeMiswritten(r, configs.Unwrapped(r.ProviderConfigRef), "is wrapped like a value, but a reference is never evaluated")
	case wiring.RefQuotedKey:
		local, key, _ := configs.MeantInstance(r.ProviderConfigRef)
		return describeMiswritten(r, fmt.Sprintf("%s[%s]", local, key), "must have its instance key in brackets, outside any quotes")
	case wiring.RefKeyInChildName, wiring.RefSurplusKey:
		return describeSurplusKey(refs)
	case wiring.RefMissingKey:
		return describeMissingKey(r)
	}
	return describeComputed(refs)
}

func describeMiswritten(r wiring.Ref, meant, complaint string) finding.Finding {
	return finding.Finding{
		Subject: "spelling " + meant, Label: "write it as " + meant,
		Message: fmt.Sprintf("the reference %s %s", configs.Excerpt(r.Expr), complaint),
		Fix:     new(rewrite.Plan).Set(r.Expr, rewrite.Reference(meant)).Fix("write it as "+meant, true),
	}
}

func describeSurplusKey(refs []wiring.Ref) finding.Finding {
	r := refs[0]
	f := finding.Finding{
		Subject: "surplus key " + r.String(), Label: "write it as " + r.String(),
		Message: fmt.Sprintf("%s cannot have an instance key here: a module receives one instance under a plain name", r),
		Fix:     new(refactor.Plan).DropInstanceKeys(refs).Fix("drop the key", true),
	}
	if r.Status == wiring.RefSurplusKey {
		f.Message = fmt.Sprintf("%s has an instance key, but that configuration has no for_each in this module", r)
		f.Help = lines("Drop the key if one configuration is meant.", loopAdvice(r.Module, r.Name))
	}
	return f
}

func describeMissingKey(r wiring.Ref) finding.Finding {
	c, key := r.Module.RepeatedProviderConfig(r.LocalProviderConfig), `"KEY"`
	if r.Holder().ForEach != "" {
		key = "each.key"
	} else if instance := r.Module.HolderOf(c.Block).First; instance != nil {
		key = instance.Code()
	}
	return finding.Finding{
		Subject: "missing key " + r.String(), Label: "no instance key",
		Message: fmt.Sprintf("%s has for_each, so a reference must choose one of its instances", r),
		Help:    fmt.Sprintf("Add the key of the instance that is meant, such as:\n  %s[%s]", r, key),
		Related: []finding.Related{related(c.ForEach.Range(), "this makes one instance for each key")},
	}
}

func describeComputed(refs []wiring.Ref) finding.Finding {
	r, holder := refs[0], refs[0].Holder()
	address := strings.Join(slices.DeleteFunc([]string{holder.Type, holder.ResourceType, holder.Name}, isEmpty), ".")
	f := finding.Finding{Subject: "computed in " + cmp.Or(address, "configuration_aliases")}
	var complaint, obstacle string
	switch r.Status {
	case wiring.RefKeyUnsupported:
		complaint, f.Label = "has an instance key, which Terraform refuses", "only OpenTofu has provider instances"
	case wiring.RefKeyWithoutAlias:
		complaint, f.Label = "has an instance key but no alias", "only an aliased configuration can have instances"
	default:
		complaint = fmt.Sprintf("is %s, which %s refuses", configs.ShapeOf(r.ProviderConfigRef), r.Module.Engine.Title())
		f.Label = "a reference is read as a name, never evaluated"
	}
	f.Message = fmt.Sprintf("the provider reference %s %s", configs.Excerpt(r.Expr), complaint)
	if slices.ContainsFunc(refs, wiring.Ref.VariesByInstance) {
		f.Fix, obstacle = expandCall(r.Call())
	} else {
		plan := new(refactor.Plan)
		written := plan.WriteMeantConfigs(refs)
		f.Fix = plan.Fix("write "+list(written, "and"), false)
	}
	f.Help = lines(scopeAdvice(r), obstacle, workingForm(r))
	return f
}

// expandCall returns the fix that writes a call out for each instance, or a sentence on why there is none.
func expandCall(call *wiring.Call) (*finding.Fix, string) {
	fix, err := refactor.Expand(call)
	if err == nil {
		return fix, ""
	}
	if undefined, ok := errors.AsType[*refactor.UndefinedError](err); ok {
		if g := generator.Of(call.From, undefined.ProviderConfig); g != nil {
			const format = "tfwire can write the call out for each instance only once the file of %s, which defines %s, is an ordinary one."
			return nil, fmt.Sprintf(format, g.Resource.Address(), undefined.ProviderConfig)
		}
	}
	return nil, fmt.Sprintf("tfwire cannot write the call out for each instance, because %s.", err)
}

func scopeAdvice(r wiring.Ref) string {
	switch name := r.NameOutOfScope(); {
	case name == "":
		return ""
	case name == "each":
		return "each is not in scope here either: this block has no for_each."
	case name == "count":
		return "count is not in scope here either: this block has no count."
	case r.Holder().ForEach != "":
		return fmt.Sprintf("%q is not in scope here either: the variables of a for expression end with it, "+
			"and this block sees only each.key and each.value.", name)
	default:
		return fmt.Sprintf("%q is not in scope here either.", name)
	}
}

// workingForm says what to write instead of a computed reference.
func workingForm(r wiring.Ref) string {
	if r.IsChildName() {
		return "Write NAME or NAME.ALIAS: a module has a fixed set of names for the configurations that it receives."
	}
	m, name, holder := r.Module, cmp.Or(r.MeantLocalName(), "NAME"), r.Holder()
	if holder.Repeated() {
		return loopForm(m, name, holder)
	}
	advice := "Name one configuration, as NAME or NAME.ALIAS."
	if inScope := m.InScopeNamed(name); len(inScope) > 0 && holder.Type != "run" {
		advice = fmt.Sprintf("Name one configuration: %s.", list(inScope, "or"))
	}
	if r.IsMalformed() || holder.Type == "run" || holder.Type == "import" {
		return advice
	}
	advice += " To vary the target, compute the settings inside that provider block."
	if m.Supports(addrs.ProviderForEach) {
		return lines(advice, loopForm(m, name, holder))
	}
	return advice + " Or write this block once for each configuration, and let count choose between the copies."
}
