package applied

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/changegen"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

// providerInstancePattern matches, in a state, the end of an address such as provider["vendor/place"].one["east"].
var providerInstancePattern = regexp.MustCompile(`place\\"\]\.\w+\[`)

// resources is a set of resource blocks, by the words that changegen.ResourcePattern finds.
type resources map[string]bool

func (r resources) add(text string) {
	for _, match := range changegen.ResourcePattern.FindAllStringSubmatch(text, -1) {
		r[match[1]] = true
	}
}

// except returns, in order, the resources that are in none of the other sets.
func (r resources) except(others ...resources) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(name string) bool {
		return slices.ContainsFunc(others, func(other resources) bool { return other[name] })
	})
}

// An expectation has the resources that a rule must name, and those that it may.
type expectation struct {
	must, may resources
	// open is set when the plan has stopped before it could show all of them.
	open bool
}

func newExpectation() expectation { return expectation{must: resources{}, may: resources{}} }

// A plan is an engine's outcome, read as what tfwire should say.
type plan struct {
	engines.Outcome
	// refused is set when the plan fails, and not for want of a configuration.
	refused bool
	// notPresent is what the plan fails for. A state shows no more than that.
	notPresent expectation
	// stranded adds the resources without a block whose configuration has lost its settings.
	stranded  expectation
	relocated expectation
}

func (p plan) fails() bool { return len(p.Errors) > 0 }

func (t trial) read(applied, planned engines.Outcome) plan {
	p := plan{Outcome: planned, notPresent: newExpectation(), stranded: newExpectation(), relocated: newExpectation()}
	for _, d := range planned.Errors {
		if d.Summary == "Provider configuration not present" || d.Summary == "Provider instance not present" {
			p.notPresent.must.add(d.Detail)
			p.stranded.must.add(d.Detail)
		} else {
			p.refused = true
		}
	}
	if p.fails() {
		// OpenTofu looks for a provider's instances only once it has found every configuration.
		p.notPresent.open = providerInstancePattern.MatchString(applied.State)
		p.stranded.open, p.relocated.open = true, true
		return p
	}
	for _, read := range planned.Reads {
		ambient := read.CreatedIn == engines.AmbientZone || read.ReadIn == engines.AmbientZone
		switch {
		case read.ReadIn == read.CreatedIn, slices.Contains(planned.Forgotten, read.Address):
		case read.ReadIn == engines.AmbientZone && !t.Declares(read.Address):
			p.stranded.must.add(read.Address)
		case ambient && !t.SameBlocks:
			// The environment may give the very zone that is written, unless the author keeps a configuration for each.
			p.relocated.may.add(read.Address)
		default:
			p.relocated.must.add(read.Address)
		}
	}
	// To forget an object, the engine configures its provider. Only the schema tells whether that works without settings.
	if slices.Contains(planned.Zones, engines.AmbientZone) {
		p.stranded.may.add(strings.Join(planned.Forgotten, " "))
	}
	return p
}
