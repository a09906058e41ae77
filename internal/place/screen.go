package place

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A screen tells, with little work, the roots in which no resource can be misplaced. Most are.
type screen struct {
	types   map[typeKey]typeFacts
	modules map[*wiring.Module]moduleFacts
	// These cache the results of statesPlace and ownerSummaryOf.
	stating        map[*wiring.Module]bool
	ownerSummaries map[*wiring.Module]ownerSummary
}

type typeKey struct {
	provider     addrs.Provider
	mode         configs.ResourceMode
	resourceType string
}

// typeFacts is what the catalog has about a resource type.
type typeFacts struct {
	owners  []catalog.Ownership
	regions []catalog.RegionNeed
	// overrides holds the arguments by which a resource may choose a place of its own.
	overrides []string
}

// moduleFacts says whether any resource of a module has an owner, or needs a region.
type moduleFacts struct{ owners, regions bool }

func newScreen() screen {
	return screen{
		types: map[typeKey]typeFacts{}, modules: map[*wiring.Module]moduleFacts{},
		stating: map[*wiring.Module]bool{}, ownerSummaries: map[*wiring.Module]ownerSummary{},
	}
}

func (s screen) factsOf(r *wiring.Resource) typeFacts {
	if r.Config == nil {
		return typeFacts{}
	}
	key := typeKey{r.ProviderKey.Provider, r.Config.Mode, r.Config.Type}
	facts, done := s.types[key]
	if !done {
		facts = typeFacts{owners: catalog.Ownerships(key.provider, typeOf(r)), regions: catalog.RegionNeeds(key.provider, typeOf(r))}
		for _, argument := range catalog.PlaceArguments(key.provider) {
			if argument.Overridable {
				facts.overrides = append(facts.overrides, argument.Path[0])
			}
		}
		s.types[key] = facts
	}
	return facts
}

func (s screen) factsOfRoot(root *wiring.Root) (all moduleFacts) {
	for _, m := range root.Modules {
		facts, done := s.modules[m]
		if !done {
			for _, r := range m.Resources {
				of := s.factsOf(r)
				facts.owners = facts.owners || len(of.owners) > 0
				facts.regions = facts.regions || slices.ContainsFunc(of.regions, func(need catalog.RegionNeed) bool { return mayApply(need, r) })
			}
			s.modules[m] = facts
		}
		all = moduleFacts{all.owners || facts.owners, all.regions || facts.regions}
	}
	return all
}

// mayApply is false if the argument that decides is absent, or is a plain string with another value.
func mayApply(need catalog.RegionNeed, r *wiring.Resource) bool {
	argument := r.Config.Block.Attribute(need.When)
	if argument == nil {
		return need.When == ""
	}
	value, isPlain := argument.Value.String()
	return !isPlain || argument.Value.IsJSON() || slices.Contains(need.Values, value)
}

// statesPlace reports whether any resource of a module states a place of its own. It evaluates locals, so ask last.
func (s screen) statesPlace(m *wiring.Module) bool {
	if _, done := s.stating[m]; !done {
		s.stating[m] = slices.ContainsFunc(m.Resources, func(r *wiring.Resource) bool {
			return slices.ContainsFunc(s.factsOf(r).overrides, func(name string) bool { return isStated(r, name) })
		})
	}
	return s.stating[m]
}

// isStated reports whether a resource's argument has a value that its own module gives, rather than one that is handed around.
func isStated(r *wiring.Resource, name string) bool {
	argument := r.Config.Block.Attribute(name)
	if argument == nil {
		return false
	}
	written := argument.Value.Range.Bytes()
	if !bytes.HasPrefix(written, []byte(`"`)) && !bytes.HasPrefix(written, []byte("local.")) {
		return false
	}
	_, known := r.Module.Scope().String(&argument.Value)
	return known
}

// hasSeveralPlaces reports whether a part and its owner may be in different places.
func (s screen) hasSeveralPlaces(e *Evaluator, root *wiring.Root) bool {
	inChild := func(m *wiring.Module) bool { return m != root.RootModule && len(m.ProviderConfigs) > 0 }
	if slices.ContainsFunc(root.Modules, inChild) || slices.ContainsFunc(root.Modules, s.statesPlace) {
		return true
	}
	first := map[string]*wiring.ProviderConfig{}
	for _, c := range root.RootModule.ProviderConfigs {
		family := catalog.Family(c.Key.Provider)
		switch other := first[family]; {
		case c.ForEach != nil, other != nil && c.Key.Provider == other.Key.Provider:
			return true
		case other == nil:
			first[family] = c
		case Compare(e.Root(root).Config(c.Key), e.Root(root).Config(other.Key)).Relation == Different:
			return true // a provider and its beta
		}
	}
	return false
}

// unusualPlaces has the resources of a tree that may be elsewhere than most: those with a place of their own,
// and those with another configuration than the root's default. Two of the others are in one place.
type unusualPlaces struct {
	resources map[Located]bool
	types     []string
}

func (s screen) unusualPlacesIn(t *tree) unusualPlaces {
	unusual, usual := unusualPlaces{resources: map[Located]bool{}}, map[string]*configuration{}
	for _, in := range t.walk() {
		for _, r := range in.Module.Resources {
			if r.Config == nil {
				continue
			}
			family := catalog.Family(r.ProviderKey.Provider)
			if usual[family] == nil {
				usual[family] = t.top.configuration(addrs.ProviderConfigKey{Provider: r.ProviderKey.Provider}, operand{})
			}
			if s.decidingConfiguration(Located{r, in}) != usual[family] {
				unusual.resources[Located{r, in}] = true
				unusual.types = append(unusual.types, r.Config.Type)
			}
		}
	}
	unusual.types = slices.Compact(slices.Sorted(slices.Values(unusual.types)))
	return unusual
}

// decidingConfiguration returns the configuration of a resource, if that alone decides its place. It returns nil
// for a resource with an instance key, or with an argument or a block by which it may choose a place of its own.
func (s screen) decidingConfiguration(l Located) *configuration {
	overrides := func(name string) bool {
		return l.Config.Block.Attribute(name) != nil || len(l.Config.Block.Nested(name)) > 0
	}
	if l.ProviderRef != nil && l.ProviderRef.InstanceKey != nil || slices.ContainsFunc(s.factsOf(l.Resource).overrides, overrides) {
		return nil
	}
	return l.in.configuration(l.ProviderKey, operand{})
}

// mayBreak reports whether a part may be in another place than an owner that a row names.
func (u unusualPlaces) mayBreak(part Located, row catalog.Ownership) bool {
	return u.resources[part] || slices.ContainsFunc(u.types, func(name string) bool { return catalog.MatchesAny(row.Types, name) })
}
