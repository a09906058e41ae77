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

// A Delivery is a rendered value as it arrives at a resource.
type Delivery struct {
	*Route
	Site
	Encoding Encoding
	Fate     Fate
	// Shared is set when the config also serves a resource that reads it as it is, or may.
	Shared bool
}

// A Site is where a resource is given its user data.
type Site struct {
	Consumer *wiring.Resource
	Inlet    *Inlet
	Value    *syntax.Expr
	// Map is the object that holds Value, if one does.
	Map *syntax.Expr
	// Label is the encoding that the map names, and LabelValue where. It is nil if the map names none.
	Label      string
	LabelValue *syntax.Expr
}

// Misdeliveries returns each value of the configs that arrives in a form that will not be read.
func Misdeliveries(g *wiring.Graph, configs []Config) []Delivery {
	if len(configs) == 0 {
		return nil
	}
	t := tracer{configs: map[*wiring.Module][]Config{}, named: map[definition]*Route{}, inputs: map[input][]*Route{}}
	for _, config := range configs {
		t.configs[config.Module] = append(t.configs[config.Module], config)
	}
	var faulty []Delivery
	working, alternatives := map[*syntax.Block]bool{}, map[alternative]bool{}
	for _, m := range g.Modules {
		for _, site := range sites(m) {
			for _, route := range t.routes(m, site.Value, nil) {
				d := Delivery{Route: route, Site: site, Encoding: route.Config.Encoding().after(route.Steps)}
				if d.Fate = site.Inlet.fate(d.Encoding, site.Label); d.Fate != Read && d.Fate != "" {
					faulty = append(faulty, d)
					continue
				}
				working[route.Config.Block] = true
				if key, optional := d.alternative(); optional {
					alternatives[key] = true
				}
			}
		}
	}
	for i, d := range faulty {
		faulty[i].Shared = working[d.Config.Block]
	}
	return slices.DeleteFunc(faulty, func(d Delivery) bool {
		key, optional := d.alternative()
		return optional && alternatives[key]
	})
}

// An alternative is an input that reaches a resource with count or for_each. If a module has such a
// resource that reads the input, the caller may have switched the others off.
type alternative struct {
	entry  *syntax.Expr
	module *wiring.Module
}

func (d Delivery) alternative() (key alternative, optional bool) {
	return alternative{d.Entry, d.Consumer.Module}, d.Call != nil && eval.CountOrForEach(d.Consumer.Config.Block) != nil
}

func sites(m *wiring.Module) []Site {
	var found []Site
	for _, c := range m.Resources {
		if c.Config == nil || c.Config.Mode != configs.Managed {
			continue
		}
		for _, inlet := range inlets()[c.Config.Type] {
			if !slices.Contains(inlet.sources, catalog.Current(c.ProviderKey.Provider)) {
				continue
			}
			blocks := []*syntax.Block{c.Config.Block}
			if inlet.Block != "" {
				blocks = c.Config.Block.Nested(inlet.Block)
			}
			for _, block := range blocks {
				if site, ok := siteIn(block, c, inlet); ok {
					found = append(found, site)
				}
			}
		}
	}
	return found
}

func siteIn(block *syntax.Block, c *wiring.Resource, inlet *Inlet) (Site, bool) {
	argument := block.Attribute(inlet.Argument)
	if argument == nil {
		return Site{}, false
	}
	site := Site{Consumer: c, Inlet: inlet, Value: &argument.Value}
	if inlet.Key == "" {
		return site, true
	}
	reader := mapReader{locals: c.Module.Locals, seen: map[string]bool{}}
	entries, known := reader.read(site.Value)
	data, given := entries[inlet.Key]
	site.Value, site.Map = data.value, data.object
	if label, labelled := entries[inlet.LabelKey]; known && labelled && inlet.LabelKey != "" {
		site.LabelValue = label.value
		site.Label, known = c.Module.Scope().String(label.value)
	}
	return site, known && given
}

// An entry is a value and the object in which it is written.
type entry struct{ value, object *syntax.Expr }

// A mapReader reads a map whose keys are all written out, through locals and merge().
type mapReader struct {
	locals map[string]*syntax.Attribute
	seen   map[string]bool
}

func (r mapReader) read(expr *syntax.Expr) (entries map[string]entry, known bool) {
	expr, entries = eval.Inner(expr), map[string]entry{}
	if steps := eval.Steps(expr); len(steps) == 2 && steps[0] == "local" {
		local := r.locals[steps[1]]
		if local == nil || r.seen[local.Name] || len(r.seen) > syntax.MaxNesting {
			return nil, false
		}
		r.seen[local.Name] = true
		return r.read(&local.Value)
	}
	if name, arguments := eval.Call(expr); name == "merge" || name == "tomap" {
		for _, argument := range arguments {
			more, known := r.read(argument)
			if !known {
				return nil, false
			}
			maps.Copy(entries, more)
		}
		return entries, true
	}
	items, isObject := expr.Items()
	for _, item := range items {
		key, constant := eval.Key(item)
		if !constant {
			return nil, false
		}
		entries[key] = entry{item.Value, expr}
	}
	return entries, isObject
}
