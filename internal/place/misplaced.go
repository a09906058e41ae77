package place

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Located is a resource in one instance of its module.
type Located struct {
	*wiring.Resource
	in *Instance
}

// Place returns where its objects live.
func (l Located) Place() Place { return l.in.Resource(l.Resource) }

// A Misplacement is a resource that is not where its owner is, or not in the one region where it works.
type Misplacement struct {
	Located
	Root *wiring.Root
	// Other is its owner. If Region is set, it is instead the resource that needs it there, or zero.
	Other  Located
	Region string
	// Has and Needs describe the two places, in the aspects that differ.
	Has, Needs string
	// Argument is where the one resource names the other, or the argument that decides the region. It may be zero.
	Argument text.Range
	// Call is set if the edit belongs in a call above the resource, as its own module has no configuration that fits.
	Call *wiring.Call
	// Better is a configuration that fits, in the module where the edit belongs. Its name is "" if there is none.
	Better addrs.LocalProviderConfig
	// Overridden is the resource's own argument that puts it in the wrong place, or zero.
	Overridden text.Range
	// Omitted is an aspect for which the owner has an argument of its own, and the resource has none; or "".
	Omitted catalog.Aspect
}

// A demand is something that a resource's place must meet.
type demand struct {
	Misplacement
	// shares holds the aspects that it must share with its owner; except the regions where Region does not hold.
	shares []catalog.Aspect
	except []string
	// above is the call that leads to the resource from the module where it meets the other, if that is not its own.
	above caller
}

// Misplacements returns the misplaced resources of all roots, each with one of the reasons.
func Misplacements(g *wiring.Graph) (found []Misplacement) {
	evaluator, screen := new(Evaluator), newScreen()
	// An ownerSummary costs more than one search of the module, so summaries are used only after the searches have
	// visited each module about four times. The findings are the same with and without them.
	visitsBeforeSummaries := 4 * len(g.Modules)
	for _, root := range g.Roots {
		has := screen.factsOfRoot(root)
		owners, regions := has.owners && screen.hasSeveralPlaces(evaluator, root), has.regions
		searchOwners := owners && (visitsBeforeSummaries > 0 || screen.ownerSummaryOf(evaluator, root, root.RootModule).apart)
		if !searchOwners && !regions {
			continue
		}
		s := search{tree: evaluator.Root(root).tree, screen: screen, demands: map[Located][]demand{}, running: map[*Instance]bool{}}
		var unusual unusualPlaces
		if searchOwners {
			unusual = screen.unusualPlacesIn(s.tree)
		}
		for _, instance := range s.walk() {
			for _, r := range instance.Module.Resources {
				part, facts := Located{r, instance}, screen.factsOf(r)
				if regions {
					s.checkRegions(part, facts.regions)
				}
				for _, row := range facts.owners {
					if unusual.mayBreak(part, row) {
						s.checkOwner(part, row)
					}
				}
			}
		}
		if owners {
			s.addMetDemands(unusual)
		}
		found = append(found, s.conclude()...)
		visitsBeforeSummaries -= len(s.walk())
		delete(evaluator.trees, root)
	}
	return found
}

// A search looks for the misplaced resources of one root.
type search struct {
	*tree
	screen screen
	// demands holds all that was asked of each resource, and failed the demands that are not met.
	demands map[Located][]demand
	failed  []demand
	running map[*Instance]bool
}

// addMetDemands follows the rows that a misplaced resource is sure to meet, since a better place must still meet them.
func (s *search) addMetDemands(unusual unusualPlaces) {
	done := map[Located]bool{}
	for _, d := range s.failed {
		if done[d.Located] {
			continue
		}
		done[d.Located] = true
		for _, row := range s.screen.factsOf(d.Resource).owners {
			if !unusual.mayBreak(d.Located, row) {
				s.checkOwner(d.Located, row)
			}
		}
	}
}

func (s *search) checkOwner(part Located, row catalog.Ownership) {
	for _, m := range part.mentions(row.Arguments) {
		s.follow(part.in, m.origins, row.Reference, func(owner origin, up caller) demand {
			d := demand{Misplacement: Misplacement{Located: part, Other: owner.Located, Argument: m.at}, shares: row.Shares, above: up}
			if owner.isCopied() || s.hasTwin(d, owner.attribute) {
				d.shares = nil
			}
			return d
		})
	}
}

func (s *search) checkRegions(user Located, rows []catalog.RegionNeed) {
	for _, row := range rows {
		d := demand{Misplacement: Misplacement{Located: user, Region: row.Region}, except: row.Except}
		if row.When != "" {
			when := user.in.scope().find(user.Config.Block, []string{row.When})
			if !slices.Contains(row.Values, string(when.spelling)) {
				continue
			}
			d.Argument = when.at
		}
		if len(row.Arguments) == 0 {
			s.record([]demand{d})
		}
		for _, m := range user.mentions(row.Arguments) {
			s.follow(user.in, m.origins, row.Reference, func(used origin, _ caller) demand {
				d.Located, d.Other, d.Argument = used.Located, user, m.at
				d.above = used.through
				return d
			})
		}
	}
}

// follow makes a demand for each resource that a value may come from, going up through the calls that give it.
func (s *search) follow(in *Instance, origins []origin, reference catalog.Reference, demandOf func(origin, caller) demand) {
	type visit struct {
		caller
		origin
	}
	seen := map[visit]bool{}
	var climb func(in *Instance, origins []origin, up caller)
	climb = func(in *Instance, origins []origin, up caller) {
		var alternatives []demand
		for _, o := range origins {
			if o.variable == "" && reference.Names(o.Config.Type, o.attribute) {
				alternatives = append(alternatives, demandOf(o, up))
			}
		}
		if s.record(alternatives) {
			return
		}
		for _, o := range origins {
			for _, c := range in.callers {
				if o.variable != "" && !seen[visit{c, o}] {
					seen[visit{c, o}] = true
					climb(c.from, c.from.traceArgument(c.call.Block, c.call.Block.Attribute(o.variable), o.path), c)
				}
			}
		}
	}
	climb(in, origins, caller{})
}

// record notes demands of which only one need be met, as it is not known which applies. It reports whether there are any.
func (s *search) record(alternatives []demand) bool {
	if slices.ContainsFunc(alternatives, s.surelyFails) { // only then, since it can take long to evaluate a count
		alternatives = slices.DeleteFunc(alternatives, func(d demand) bool { return !s.applies(d) })
	}
	if len(alternatives) == 0 {
		return false
	}
	d := alternatives[0]
	if i := slices.IndexFunc(alternatives, func(d demand) bool { return !s.surelyFails(d) }); i >= 0 {
		d = alternatives[i]
	} else {
		s.failed = append(s.failed, d)
	}
	s.demands[d.Located] = append(s.demands[d.Located], d)
	return true
}

// conclude leaves out a part whose owner is itself misplaced, since moving the owner may mend both.
func (s *search) conclude() (found []Misplacement) {
	type fault struct {
		Located
		caller
	}
	misplaced, reported := map[Located]bool{}, map[fault]bool{}
	for _, d := range s.failed {
		misplaced[d.Located] = true
	}
	for _, d := range s.failed {
		if d.Region == "" && misplaced[d.Other] {
			continue
		}
		m := s.describe(d)
		if m.Call == nil {
			d.above = caller{}
		}
		if !reported[fault{d.Located, d.above}] {
			reported[fault{d.Located, d.above}] = true
			found = append(found, m)
		}
	}
	return found
}

func (s *search) describe(d demand) Misplacement {
	m, actual := d.Misplacement, d.Place()
	comparison := s.judge(d, actual)
	m.Root = s.root
	m.Has, m.Needs = comparison.Sides()
	for _, difference := range comparison.Differences {
		if difference.A.Own {
			m.Overridden = difference.A.Range
			return m
		}
		if difference.B.Own {
			m.Omitted = difference.B.Aspect
		}
	}
	m.Better = s.better(d, d.in)
	fromCaller := d.in.given[d.ProviderKey] != nil
	if d.above.call == nil && d.Other.Resource == nil && len(d.in.callers) == 1 {
		d.above = d.in.callers[0]
	}
	if m.Better.Name == "" && fromCaller && d.above.call != nil {
		m.Call, m.Better = d.above.call, s.better(d, d.above.from)
	}
	return m
}

// better returns a configuration of a module with which the resource would meet all that is asked of it.
// The owner's own comes first.
func (s *search) better(d demand, in *Instance) addrs.LocalProviderConfig {
	choices := append(in.Module.InScopeFor(d.ProviderKey.Provider), addrs.LocalProviderConfig{Name: d.LocalName.Name})
	if d.Region == "" && d.Other.in == in {
		choices = slices.Insert(choices, 0, addrs.LocalProviderConfig{Name: d.Other.LocalName.Name, Alias: d.Other.ProviderKey.Alias})
	}
	for _, choice := range choices {
		key := in.Module.ResolveLocalName(choice.Name).Key(choice.Alias)
		c := in.configuration(key, operand{})
		if key.Provider != d.ProviderKey.Provider || c.binding.Kind != wiring.Configured || c.binding.ProviderConfig.ForEach != nil {
			continue
		}
		moved := d.in.scope().placeOf(d.Resource, c)
		// A resource that needs a region must not change its account on the way there.
		elsewhere := d.Region != "" && Compare(moved.without(region), d.Place()).Relation == Different
		fails := func(other demand) bool { return s.judge(other, moved).Relation == Different }
		if !elsewhere && s.judge(d, moved).Relation == Same && !slices.ContainsFunc(s.demands[d.Located], fails) {
			return choice
		}
	}
	return addrs.LocalProviderConfig{}
}
