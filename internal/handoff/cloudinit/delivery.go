package cloudinit

import (
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Delivery is user data as it arrives at a resource.
type Delivery struct {
	*Route
	Destination
	Encoding Encoding
	Outcome  Outcome
	// shared is set when another delivery from the origin works, or may, so that the origin must not change.
	shared bool
}

// A Destination is where a resource is given its user data.
type Destination struct {
	Resource *wiring.Resource
	Argument *Argument
	Value    *syntax.Expr
	// Map is the object in which Value is an item, or nil.
	Map *syntax.Expr
	// Declared is the value of the argument's EncodingKey, and DeclaredBy its expression, if it is there.
	Declared   string
	DeclaredBy *syntax.Expr
}

// deliveries returns the user data that can be followed from an origin to a resource.
func deliveries(g *wiring.Graph, configs []Config) []Delivery {
	t := tracer{configs: configs, traced: map[definition]*Route{}, inputs: map[input][]*Route{}}
	var all []Delivery
	for _, m := range g.Modules {
		for _, to := range destinations(m) {
			for _, route := range t.routes(m, to.Value, nil) {
				encoding := route.Origin.Encoding.after(route.Conversions)
				outcome := to.Argument.outcome(encoding, to.Declared)
				if outcome != Read && outcome.Deploys() && !route.Origin.forCloudInit() {
					outcome = ""
				}
				all = append(all, Delivery{Route: route, Destination: to, Encoding: encoding, Outcome: outcome})
			}
		}
	}
	return all
}

// Misdeliveries returns the user data that reaches a resource in an encoding that will not be read.
func Misdeliveries(g *wiring.Graph, configs []Config) []Delivery {
	var faulty, working []Delivery
	for _, d := range deliveries(g, configs) {
		if d.Outcome == Read || d.Outcome == "" {
			working = append(working, d)
		} else {
			faulty = append(faulty, d)
		}
	}
	for i, d := range faulty {
		sameOrigin := func(other Delivery) bool { return other.Origin.Range == d.Origin.Range }
		faulty[i].shared = slices.ContainsFunc(working, sameOrigin)
	}
	return slices.DeleteFunc(faulty, func(d Delivery) bool { return slices.ContainsFunc(working, d.isAlternativeTo) })
}

// isAlternativeTo reports whether a caller passes one value to two resources of a module that both have count
// or for_each. The caller may then have switched one of them off.
func (d Delivery) isAlternativeTo(other Delivery) bool {
	optional := func(d Delivery) bool { return d.Call != nil && eval.CountOrForEach(d.Resource.Config.Block) != nil }
	return d.Given == other.Given && d.Resource.Module == other.Resource.Module && optional(d) && optional(other)
}

// ConversionsElsewhere returns the conversions that are in neither the given expression nor the resource's own.
func (d Delivery) ConversionsElsewhere() []Conversion {
	return slices.DeleteFunc(slices.Clone(d.Conversions), func(c Conversion) bool {
		return d.Given.Range.Contains(c.Call.Range) || d.Value.Range.Contains(c.Call.Range)
	})
}

func destinations(m *wiring.Module) []Destination {
	var found []Destination
	for _, c := range m.Resources {
		if c.Config == nil || c.Config.Mode != configs.Managed {
			continue
		}
		for _, argument := range userDataArguments()[c.Config.Type] {
			if !slices.Contains(argument.sources, catalog.Current(c.ProviderKey.Provider)) || isSwitchedOff(c) {
				continue
			}
			blocks := []*syntax.Block{c.Config.Block}
			if argument.Block != "" {
				blocks = c.Config.Block.Nested(argument.Block)
			}
			for _, block := range blocks {
				if to, ok := destinationIn(block, c, argument); ok {
					found = append(found, to)
				}
			}
		}
	}
	return found
}

// isSwitchedOff reports whether the files show that a resource, or every call of its module, has no instance.
func isSwitchedOff(resource *wiring.Resource) bool {
	m := resource.Module
	mayRun := func(call *wiring.Call) bool { return !eval.HasNoInstance(call.From.Scope(), call.Block) }
	return eval.HasNoInstance(m.Scope(), resource.Config.Block) ||
		len(m.RootOf) == 0 && len(m.Callers) > 0 && !slices.ContainsFunc(m.Callers, mayRun)
}

// destinationIn returns the user data in one block of a resource, if the block has any that can be followed.
func destinationIn(block *syntax.Block, resource *wiring.Resource, argument *Argument) (Destination, bool) {
	attribute := block.Attribute(argument.Name)
	if attribute == nil {
		return Destination{}, false
	}
	to := Destination{Resource: resource, Argument: argument, Value: &attribute.Value}
	if argument.Key == "" {
		return to, true
	}
	items, known := readMap(resource.Module, to.Value, map[string]bool{})
	data, given := items[argument.Key]
	to.Value, to.Map = data.value, data.object
	if item, declared := items[argument.EncodingKey]; known && declared && argument.EncodingKey != "" {
		to.DeclaredBy = item.value
		to.Declared, known = resource.Module.Scope().String(item.value)
	}
	return to, known && given
}

// A mapItem is the value of one key, and the object in which it is written.
type mapItem struct{ value, object *syntax.Expr }

// readMap reads a map whose keys are all written out, through merge() and through locals that are not yet seen.
func readMap(m *wiring.Module, expr *syntax.Expr, seen map[string]bool) (byKey map[string]mapItem, known bool) {
	expr, byKey = eval.Inner(expr), map[string]mapItem{}
	if steps := eval.Steps(expr); len(steps) == 2 && steps[0] == "local" {
		local := m.Locals[steps[1]]
		if local == nil || seen[local.Name] || len(seen) > syntax.MaxNesting {
			return nil, false
		}
		seen[local.Name] = true
		return readMap(m, &local.Value, seen)
	}
	if name, arguments := eval.Call(expr); name == "merge" || name == "tomap" {
		for _, argument := range arguments {
			more, known := readMap(m, argument, seen)
			if !known {
				return nil, false
			}
			maps.Copy(byKey, more)
		}
		return byKey, true
	}
	items, isObject := expr.Items()
	for _, item := range items {
		key, constant := eval.Key(item)
		if !constant {
			return nil, false
		}
		byKey[key] = mapItem{item.Value, expr}
	}
	return byKey, isObject
}
