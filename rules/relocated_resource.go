package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/place"
)

var _ = register(&Rule{
	Name:     "tfwire_relocated_resource",
	Summary:  "A change gives existing resources another account, region, project or cluster",
	Gravest:  finding.Warning,
	Check:    checkRelocatedResource,
	compares: true,
})

func checkRelocatedResource(p *Pass) {
	for _, changes := range p.History.Changes(history.Relocated) {
		p.reportChanges(changes, describeRelocated(changes))
	}
}

func describeRelocated(changes []*history.Change) finding.Finding {
	var moves []string
	var kept, orphans, leftBehind bool
	for _, c := range changes {
		from, to := c.Places.Sides()
		if move := fmt.Sprintf("was %s, is now %s", from, to); !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
		kept, orphans = kept || !c.Orphans, orphans || c.Orphans
		leftBehind = leftBehind || c.Places.Effect() == place.LeftBehind
	}
	c := changes[0]
	before, after := nameOfConfig(c.Before), nameOfConfig(c.After)
	resources, _ := affected(changes)
	f := finding.Finding{Severity: finding.Warning, Subject: before + " " + after}
	f.Message = fmt.Sprintf("the place of %s changes: %s", resources, moves[0])
	if len(moves) > 1 {
		f.Message += choose(len(moves) == 2, "; or "+moves[1], ", among others")
	}
	f.Label = choose(before == after, "this gives "+after+" another place", fmt.Sprintf("was %s, is now %s", before, after))
	if block := c.After.ProviderConfig; block != nil && before != after {
		f.Related = append(f.Related, related(block.Block.Header, "the new configuration"))
	}
	if !leftBehind {
		f.Help = "The provider goes on using the region in the state, so the plan may show no change. " +
			"A later edit may replace an object in the new region.\n" +
			"To keep the objects where they are, give each resource its region. To move them, replace them."
		return f
	}
	f.Help = lines(
		choose(kept, "The plan will create the objects in the new place, or adopt others of the same name there. "+
			"It will not destroy the old ones: they live on outside the state.", ""),
		choose(orphans, "What is deleted will be looked for in the new place. The old objects live on outside the state, "+
			"and others of the same name may be destroyed.", ""),
		"If the move is meant, first destroy the old objects under the old configuration, or delete them by hand afterwards.")
	return f
}
