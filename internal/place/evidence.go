package place

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// surelyFails reports whether the files show that a demand is not met. An empty default is a fault of its own.
func (s *search) surelyFails(d demand) bool {
	if d.Region == "" {
		if c := s.screen.decidingConfiguration(d.Located); c != nil && c == s.screen.decidingConfiguration(d.Other) {
			return false // one configuration means one place
		}
	}
	actual := d.Place()
	if actual.Binding.Kind != wiring.Configured || d.Region == "" && d.Other.Place().Binding.Kind != wiring.Configured {
		return false
	}
	comparison := s.judge(d, actual)
	return comparison.Relation == Different && slices.ContainsFunc(comparison.Differences, func(difference Difference) bool {
		aspect := difference.A.Aspect
		return difference.A.Known() && difference.B.Known() || !d.dependsOn(aspect) && !d.Other.dependsOn(aspect)
	})
}

// judge compares a place with the one that a demand asks for.
func (s *search) judge(d demand, actual Place) Comparison {
	if d.Region != "" {
		return s.judgeRegion(d, actual)
	}
	owner := d.Other.Place()
	comparison := Compare(actual.Only(d.shares...), owner)
	if comparison.Relation != Different {
		return comparison
	}
	// Two blocks that differ in another aspect may be kept apart for that alone.
	otherReason := Compare(actual.unfiltered().without(comparison.Aspects()...), owner.unfiltered()).Relation != Same
	comparison.Differences = slices.DeleteFunc(comparison.Differences, func(d Difference) bool { return otherReason && d.isWeak() })
	if len(comparison.Differences) == 0 {
		return Comparison{}
	}
	return comparison
}

// isWeak reports whether two values may well be equal although they are written differently:
// two expressions for a region, or a profile and the environment.
func (d Difference) isWeak() bool {
	if d.A.assumed != "" && d.B.assumed != "" {
		return false
	}
	return d.A.Aspect == region || d.A.hinted && !d.B.Set() || d.B.hinted && !d.A.Set()
}

// judgeRegion takes a region that is not known for another one only if the root keeps a second block just for the right one.
func (s *search) judgeRegion(d demand, actual Place) Comparison {
	has, matters := actual.Value(region)
	needs := Value{Aspect: region, spelling: spelling(d.Region), assumed: d.Region}
	keptForRegion := func(other Place) bool {
		v, _ := other.Value(region)
		return v.equals(needs) && Compare(other.without(region), actual).Relation == Same
	}
	switch {
	case !matters || catalog.MatchesAny(d.except, has.assumed):
	case has.equals(needs):
		return Comparison{Relation: Same}
	case has.Known() || keptApart(has, needs) && slices.ContainsFunc(s.placesOf(actual.Provider()), keptForRegion):
		return Comparison{Different, []Difference{{Different, has, needs}}}
	}
	return Comparison{}
}

// isCopied reports whether the resource may exist in other regions too, as a multi-region key does.
func (l Located) isCopied() bool {
	argument := catalog.TypeOf(l.ProviderKey.Provider, typeOf(l.Resource)).CopiedBy
	if argument == "" {
		return false
	}
	value := l.in.scope().find(l.Config.Block, []string{argument}).spelling
	return value != "" && value != "false"
}

// hasTwin reports whether the root has another object of the owner's type and name, in a place where the part may be.
// The reference then only borrows the name.
func (s *search) hasTwin(d demand, attribute string) bool {
	owner := d.Other
	name := owner.nameArgument(attribute)
	if name == "" || s.judge(d, d.Place()).Relation != Different {
		return false
	}
	wanted := owner.in.scope().find(owner.Config.Block, []string{name}).spelling
	for _, instance := range s.walk() {
		for _, r := range instance.Module.Resources {
			d.Other = Located{r, instance}
			if r.Config == nil || r.Config.Type != owner.Config.Type || s.judge(d, d.Place()).Relation == Different {
				continue
			}
			borrows := func(m mention) bool {
				return slices.ContainsFunc(m.origins, func(o origin) bool { return o.Located == owner })
			}
			sameName := instance.scope().find(r.Config.Block, []string{name}).spelling == wanted
			if sameName && (!wanted.varies() || r == owner.Resource || instance == owner.in) ||
				slices.ContainsFunc(d.Other.mentions([]string{name}), borrows) {
				return true
			}
		}
	}
	return false
}

// nameArgument returns the argument that an attribute may repeat, or "". An ID may be the name, but an ARN is not.
func (l Located) nameArgument(attribute string) string {
	switch block := l.Config.Block; {
	case block.Attribute(attribute) != nil:
		return attribute
	case attribute == "id" && block.Attribute("name") != nil:
		return "name"
	}
	return ""
}

// applies reports whether both resources, and the call between them, may have any instances.
func (s *search) applies(d demand) bool {
	return s.exists(d.Located) && s.exists(d.Other) && (d.above.call == nil || s.runs(d.above))
}

// exists reports whether a resource may have any instances. It is true for no resource.
func (s *search) exists(l Located) bool {
	return l.Resource == nil || l.in.mayRepeat(l.Config.Block) && s.isRun(l.in)
}

func (s *search) runs(c caller) bool { return c.from.mayRepeat(c.call.Block) && s.isRun(c.from) }

func (s *search) isRun(i *Instance) bool {
	if _, done := s.running[i]; !done {
		s.running[i] = i == s.top || slices.ContainsFunc(i.callers, s.runs)
	}
	return s.running[i]
}

// mayRepeat is false for a block whose count or for_each is known to give no instances.
func (i *Instance) mayRepeat(block *syntax.Block) bool {
	argument := eval.CountOrForEach(block)
	if argument == nil {
		return i.scope().find(block, []string{"lifecycle", "enabled"}).spelling != "false"
	}
	value := i.scope().operand(&argument.Value)
	return value.spelling != "0" && (value.items == nil || len(value.items) > 0)
}

// dependsOn reports whether the count or for_each of a resource, or of a call of its module, speaks of an aspect.
// Its author may then have made sure that it exists only where the places agree.
func (l Located) dependsOn(aspect catalog.Aspect) bool {
	speaks := func(m *wiring.Module, block *syntax.Block) bool {
		argument := eval.CountOrForEach(block)
		if argument == nil {
			return false
		}
		written := argument.Value.Range.Text()
		for _, reference := range configs.References(argument) {
			if local := m.Locals[reference.Name]; local != nil && reference.Root == "local" {
				written += local.Value.Range.Text()
			}
		}
		return strings.Contains(written, string(aspect)) && (strings.Contains(written, "==") || strings.Contains(written, "!="))
	}
	return l.Resource != nil && (speaks(l.Module, l.Config.Block) ||
		slices.ContainsFunc(l.in.callers, func(c caller) bool { return speaks(c.from.Module, c.call.Block) }))
}
