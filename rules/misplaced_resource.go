package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_misplaced_resource",
	Summary: "A resource is in another account, region or project than its owner, or outside the one region where it works",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkMisplacedResource,
})

func checkMisplacedResource(p *Pass) {
	type rootCall struct {
		root *wiring.Root
		call *wiring.Call
	}
	all, byCall := place.Misplacements(p.Graph), map[rootCall][]place.Misplacement{}
	for _, m := range all {
		byCall[rootCall{m.Root, m.Call}] = append(byCall[rootCall{m.Root, m.Call}], m)
	}
	for _, m := range all {
		if m.Call == nil {
			p.Report(m.Module, describeMisplacedResource(m), m.Root)
		} else if group := byCall[rootCall{m.Root, m.Call}]; group[0] == m {
			p.Report(m.Call.From, describeMisplacedCall(group), m.Root)
		}
	}
}

func describeMisplacement(m place.Misplacement) finding.Finding {
	f := finding.Finding{Severity: finding.Warning, Subject: m.Address(), Range: m.Range, Label: "this gets " + m.Has}
	f.Message = fmt.Sprintf("%s gets %s, but ", m.Address(), m.Has)
	switch {
	case m.Region == "":
		f.Message += fmt.Sprintf("it belongs to %s, which gets %s", m.Other.Address(), m.Needs)
		f.Related = []finding.Related{
			related(m.Argument, "this names its owner"), related(m.Other.Range, "the owner gets %s", m.Needs),
		}
		if owners := blockOfPlace(m.Other.Place()); owners != blockOfPlace(m.Place()) {
			f.Related = append(f.Related, related(owners, "the owner's configuration"))
		}
	case m.Other.Resource != nil:
		f.Message += fmt.Sprintf("%s takes it only from %s", m.Other.Address(), m.Region)
		f.Related = []finding.Related{related(m.Argument, "this needs it in %s", m.Region)}
	default:
		f.Message += "it works only in " + m.Region
		f.Related = []finding.Related{related(m.Argument, "this is why")}
	}
	f.Related = append(f.Related, related(blockOfPlace(m.Place()), "the configuration that it gets"))
	return f
}

func blockOfPlace(p place.Place) text.Range { return p.Binding.ProviderConfig.Block.Header }

const movedObjectHelp = "An object that already exists in the old place does not move, so read the plan."

func describeMisplacedResource(m place.Misplacement) finding.Finding {
	f := describeMisplacement(m)
	switch {
	case !m.Overridden.IsZero():
		f.Range, f.AlsoAt = m.Overridden, []text.Range{m.Range}
		f.Help = fmt.Sprintf("Change this argument, so that the resource gets %s.", m.Needs)
	case m.Better.Name != "":
		f.Help = lines("Select the configuration that fits:", fmt.Sprintf("  provider = %s", m.Better), movedObjectHelp)
		f.Fix = new(refactor.Plan).SelectConfig(m.Resource, m.Better).Fix(fmt.Sprintf("select %s", m.Better), false)
	case m.Region != "":
		f.Help = fmt.Sprintf("Add a provider block with an alias and region = %q, and select it here.", m.Region)
	case m.Omitted != "":
		f.Help = fmt.Sprintf("Its owner has a %s argument of its own. Give this resource the same.", m.Omitted)
	default:
		f.Help = "Give both resources the same place. No configuration of this module fits all that this one refers to."
	}
	return f
}

// describeMisplacedCall words the resources that one call gives the wrong configuration.
func describeMisplacedCall(group []place.Misplacement) finding.Finding {
	m := group[0]
	f := describeMisplacement(m)
	f.Subject, f.Range, f.Label = "module."+m.Call.Name, m.Call.Block.Header, "this call decides its place"
	f.Message = fmt.Sprintf("in module.%s, %s", m.Call.Name, f.Message)
	f.Related = slices.Insert(f.Related, 0, related(m.Range, "this gets %s", m.Has))
	f.AlsoAt = []text.Range{m.Range}
	for _, other := range group[1:] {
		f.Related = append(f.Related, related(other.Range, "this is misplaced too"))
	}
	fitting := "a configuration with " + m.Needs
	if m.Better.Name != "" {
		fitting = m.Better.String()
	}
	f.Help = lines(
		fmt.Sprintf("Pass %s in the call's providers.", fitting),
		"Make it the default if the whole module belongs there, or else an alias that the resource selects.",
		movedObjectHelp)
	if m.Module.Installed {
		f.Help = lines(fmt.Sprintf("Pass %s in the call's providers, under the name that the resource selects.", fitting), movedObjectHelp)
	}
	return f
}
