package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/refactor"
)

var _ = register(&Rule{
	Name:     "tfwire_stranded_resource",
	Summary:  "A resource is deleted together with the provider configuration that must destroy it",
	Gravest:  finding.Error,
	Fixable:  true,
	Check:    checkStrandedResource,
	compares: true,
})

func checkStrandedResource(p *Pass) {
	for _, changes := range p.History.Changes(history.Stranded) {
		if changes[0].Loss == history.LegacyAddress {
			p.reportChanges(changes, describeLegacyAddress(changes))
		} else {
			p.reportChanges(changes, describeStranded(changes))
		}
	}
}

func describeStranded(changes []*history.Change) finding.Finding {
	c := changes[0]
	resources, several := affected(changes)
	them, name := choose(several, "them", "it"), nameOfConfig(c.Before)
	f := finding.Finding{Severity: finding.Warning, Subject: c.Before.Key.Provider.Short() + " " + name}
	lost, outcome := name+" is gone", `The plan will fail with "Provider configuration not present".`
	f.Label = choose(c.Before.ProviderConfig != nil, name+" was deleted near here", "the state needs "+name)
	first := "Keep the provider block"
	switch c.Loss {
	case history.CallGone:
		lost = name + " has gone with the call"
		f.Label = choose(c.Before.ProviderConfig != nil, "the call was deleted near here", f.Label)
		first = "If the call has a new name, add a moved block. Otherwise keep the call and its provider block"
	case history.SettingsGone:
		lost = name + choose(c.After.ProviderConfig == nil, " is gone, so that an empty configuration takes its place", " has lost its settings")
		f.Label = choose(c.After.ProviderConfig == nil, f.Label, "this has no settings")
		outcome = "The provider will run with what the environment gives it. The plan may fail, leave the objects behind, " +
			"or destroy others of the same name."
		first = "Keep the provider block as it was"
	case history.InstanceGone:
		lost, f.Label = name+" is gone", "this does not give "+name
		outcome, first = `The plan will fail with "Provider instance not present".`, "Keep that configuration"
	}
	if successor := c.Successor(); successor != nil {
		lost = fmt.Sprintf("%s of %s is gone: the name now means %s", name, c.Before.Key.Provider.Source(c.Root.Engine()), successor.Source())
		outcome += " If the new provider takes over these resources, tell the state first:\n" +
			fmt.Sprintf("  %s state replace-provider %s %s", c.Root.Engine().Command(), c.Before.Key.Provider, successor.Provider)
	}
	f.Message = fmt.Sprintf("%s must be destroyed, but %s", resources, lost)
	if c.Removed != nil {
		f.Message = fmt.Sprintf("%s must be removed from the state, but %s", resources, lost)
		f.Related = append(f.Related, related(c.Removed.Block.Header, "a removed block needs the configuration too"))
	}
	if c.State != "" {
		f.Message += " (seen in " + c.State + ")"
	}
	f.Help = lines(outcome, "Do it in two steps:",
		fmt.Sprintf("1. %s, and apply the removal of the %s.", first, choose(several, "resources", "resource")),
		"2. Once no state of the root has "+them+", delete the configuration.",
		choose(c.State == "", "If no state has "+them+" any more, nothing is wrong; --state checks that.", ""))
	if restore := c.Restore; restore.Call != nil {
		f.Fix = refactor.PassInPlaceOf(restore.Call, c.Before.Key)
	} else if restore.Block != nil {
		f.Fix = refactor.RestoreProviderBlock(restore.Module, restore.Block)
	}
	if f.Fix != nil {
		for _, each := range changes {
			reason := fmt.Sprintf("Apply in every workspace. After that no state needs %s, and it can go again", name)
			f.Fix.ByHand = append(f.Fix.ByHand, finding.Task{Root: each.Root.Dir, Reason: reason})
		}
	}
	return f
}

func describeLegacyAddress(changes []*history.Change) finding.Finding {
	c := changes[0]
	resources, _ := affected(changes)
	name, source := c.Before.Key.Provider.Type, "NAMESPACE/"+c.Before.Key.Provider.Type
	if successor := c.Successor(); successor != nil {
		source = successor.Source()
	}
	return finding.Finding{
		Severity: finding.Error, Subject: "legacy " + name, Label: "init refuses the state",
		Message: fmt.Sprintf("%s has %s under a legacy address of %s, from before Terraform 0.13", c.State, resources, name),
		Help: lines("Give the provider its source in the state. OpenTofu cannot do this for every such state; Terraform can:",
			fmt.Sprintf("  terraform state replace-provider -- -/%s %s", name, source)),
	}
}
