package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An Evaluator works out places on demand and keeps what it has found. Its zero value is ready.
// It is not safe for concurrent use.
type Evaluator struct {
	trees  map[*wiring.Root]*tree
	inputs map[*wiring.Module][]string
	// resources holds the blocks of a module by their addresses.
	resources map[*wiring.Module]map[string]*wiring.Resource
}

// A tree is one root with the instances of its modules.
type tree struct {
	*Evaluator
	root    *wiring.Root
	top     *Instance
	account eval.Account
	// providers holds every provider that the root's modules name.
	providers []addrs.Provider
	instances map[*wiring.Module]map[string]*Instance
	all       []*Instance
	places    map[addrs.Provider][]Place
	releases  map[release]bool
	traced    map[traceKey][]origin
	steps     int
	// lostTrack is set if a trace may have missed an origin: it met an index that is not known, or ran out of steps.
	lostTrack bool
	// variableFiles is nil until it is needed.
	variableFiles map[string]*syntax.Attribute
}

// An Instance is a module with what its callers give it that decides a place: configurations and some variables.
// All paths of calls that give the same share one Instance, so a walk that visits each once is cheap.
type Instance struct {
	Module *wiring.Module

	tree *tree
	// given holds the configurations that come from outside the module, and arguments the variables.
	given     map[addrs.ProviderConfigKey]*configuration
	arguments map[string]operand
	own       map[ownKey]*configuration
	children  map[*wiring.Call]*Instance
	// callers holds the calls that are known to lead here: all of them, once the tree has been walked.
	callers []caller
	names   *names
	// blurred is set for one that stands for any instance of its module: nothing is known of what its callers give it.
	blurred bool
}

// A caller is a call in one instance of the module that has it.
type caller struct {
	from *Instance
	call *wiring.Call
}

type ownKey struct {
	addrs.ProviderConfigKey
	instanceKey spelling
}

// Root returns the instance of a root module.
func (e *Evaluator) Root(root *wiring.Root) *Instance {
	e.prepare()
	if e.trees[root] == nil {
		e.trees[root] = e.newTree(root, root.RootModule)
	}
	return e.trees[root].top
}

// anyInstanceOf returns a blurred instance of one of a root's modules, at the top of a tree of its own.
func (e *Evaluator) anyInstanceOf(root *wiring.Root, m *wiring.Module) *Instance {
	e.prepare()
	top := e.newTree(root, m).top
	top.blurred = true
	return top
}

func (e *Evaluator) prepare() {
	if e.trees == nil {
		e.trees, e.inputs = map[*wiring.Root]*tree{}, map[*wiring.Module][]string{}
		e.resources = map[*wiring.Module]map[string]*wiring.Resource{}
	}
}

func (e *Evaluator) newTree(root *wiring.Root, top *wiring.Module) *tree {
	t := &tree{
		Evaluator: e, root: root, instances: map[*wiring.Module]map[string]*Instance{},
		places: map[addrs.Provider][]Place{}, releases: map[release]bool{}, traced: map[traceKey][]origin{},
	}
	for _, required := range root.Requirements() {
		t.providers = append(t.providers, required.Provider)
	}
	t.top = t.newInstance(top)
	return t
}

// isRoot reports whether the instance is that of a root module, as the engine runs it.
func (i *Instance) isRoot() bool { return i == i.tree.top && !i.blurred }

func (t *tree) newInstance(m *wiring.Module) *Instance {
	return &Instance{
		Module: m, tree: t, given: map[addrs.ProviderConfigKey]*configuration{}, arguments: map[string]operand{},
		own: map[ownKey]*configuration{}, children: map[*wiring.Call]*Instance{},
	}
}

// Instances returns every instance of the root's modules, the root module's first. The caller must not change the result.
func (e *Evaluator) Instances(root *wiring.Root) []*Instance { return e.Root(root).tree.walk() }

func (t *tree) walk() []*Instance {
	if t.all != nil {
		return t.all
	}
	t.all = []*Instance{t.top}
	seen := map[*Instance]bool{nil: true}
	for next := 0; next < len(t.all); next++ {
		for _, call := range t.all[next].Module.Calls {
			if child := t.all[next].Child(call); !seen[child] {
				seen[child] = true
				t.all = append(t.all, child)
			}
		}
	}
	return t.all
}

// Child returns the instance that one of the module's calls leads to, or nil if its module cannot be seen.
// What depends on the call's count or for_each is unknown there.
func (i *Instance) Child(call *wiring.Call) *Instance {
	if i.children[call] == nil && call.To != nil {
		child := i.ChildAt(call, eval.Instance{})
		i.children[call], child.callers = child, append(child.callers, caller{i, call})
	}
	return i.children[call]
}

// ChildAt is Child for one repetition of the call.
func (i *Instance) ChildAt(call *wiring.Call, repetition eval.Instance) *Instance {
	if call.To == nil {
		return nil
	}
	child, scope := i.tree.newInstance(call.To), i.scope().at(repetition)
	var keys []addrs.ProviderConfigKey
	for _, provider := range i.tree.providers {
		keys = append(keys, addrs.ProviderConfigKey{Provider: provider})
	}
	for _, passed := range call.PassedProviders {
		keys = append(keys, passed.ChildKey())
	}
	var signature []string
	for _, key := range keys {
		switch step := call.Step(key); {
		case step.Passed != nil:
			child.given[key] = i.configuration(step.Key, scope.instanceKey(step.Passed.InParent))
		case step.Continues:
			child.given[key] = i.configuration(step.Key, operand{})
		default:
			signature = append(signature, fmt.Sprint(key, step.End.Kind))
			if step.End.Kind != wiring.Configured {
				child.given[key] = &configuration{binding: step.End, in: child}
			}
			continue
		}
		signature = append(signature, fmt.Sprintf("%v %p", key, child.given[key]))
	}
	for _, name := range i.tree.inputsOf(call.To) {
		child.arguments[name] = scope.argument(call, name)
		signature = append(signature, string(child.arguments[name].spelling.digest()))
	}
	return i.tree.share(child, strings.Join(signature, "\n"))
}

// share returns the instance with that signature. A module that has had too many gets one of which nothing is known,
// since arguments that grow at each level can make every path differ.
func (t *tree) share(instance *Instance, signature string) *Instance {
	const spare, perCall = 64, 8
	m := instance.Module
	if t.instances[m] == nil {
		t.instances[m] = map[string]*Instance{}
	}
	known := t.instances[m]
	if known[signature] == nil && len(known) >= spare+perCall*len(m.Callers) {
		instance, signature = t.newInstance(m), "too many"
		instance.blurred = true
	}
	if known[signature] == nil {
		known[signature] = instance
	}
	return known[signature]
}

// configuration returns what the module gets for a key. The instance key is for a provider block with for_each.
func (i *Instance) configuration(key addrs.ProviderConfigKey, instanceKey operand) *configuration {
	if given := i.given[key]; given != nil {
		return given
	}
	own := ownKey{key, instanceKey.spelling}
	if i.own[own] == nil {
		binding := wiring.Binding{Module: i.Module, Key: key, ProviderConfig: i.Module.ProviderConfig(key)}
		if i.isRoot() {
			binding = i.tree.root.Binding(key)
		} else if binding.ProviderConfig != nil && !i.blurred {
			binding.Kind = wiring.Configured
		}
		i.own[own] = &configuration{binding: binding, in: i, instanceKey: instanceKey}
	}
	return i.own[own]
}

// Config returns the place of a configuration, as the module names it.
func (i *Instance) Config(key addrs.ProviderConfigKey) Place {
	return i.configuration(key, operand{}).place()
}

// ConfigAt is Config for one instance of a provider block with for_each.
func (i *Instance) ConfigAt(key addrs.ProviderConfigKey, instanceKey string) Place {
	return i.configuration(key, constant(cty.StringVal(instanceKey))).place()
}

// Passed returns the place that an item of a providers map hands over. It serves for a module that cannot be seen.
func (i *Instance) Passed(passed *wiring.PassedProvider) Place {
	return i.configuration(passed.ParentKey(), i.scope().instanceKey(passed.InParent)).place()
}

// Resource returns the place of one of the module's resources: that of its configuration,
// with the resource's own arguments, and without the aspects that its type ignores.
func (i *Instance) Resource(r *wiring.Resource) Place { return i.ResourceAt(r, eval.Instance{}) }

// ResourceAt is Resource for one repetition of its count or for_each.
func (i *Instance) ResourceAt(r *wiring.Resource, repetition eval.Instance) Place {
	scope := i.scope().at(repetition)
	return scope.placeOf(r, i.configuration(r.ProviderKey, scope.instanceKey(r.ProviderRef)))
}

// placeOf returns the place that a resource has, or would have, with a configuration.
func (s scope) placeOf(r *wiring.Resource, c *configuration) Place {
	p := c.place()
	if r.Config == nil || !p.Seen() {
		return p
	}
	facts := catalog.TypeOf(p.Provider(), typeOf(r))
	p = p.without(facts.Ignores...)
	for _, argument := range catalog.PlaceArguments(p.Provider()) {
		at := slices.IndexFunc(p.Values, func(v Value) bool { return v.Aspect == argument.Aspect })
		applies := argument.Overridable && at >= 0 && !slices.Contains(facts.OtherMeaning, argument.Aspect)
		if !applies || !s.in.tree.selects(p.Provider(), argument.Since) {
			continue
		}
		if own := s.read(r.Config.Block, argument); own.Set() {
			own.Own = true
			p.Values[at] = own
		}
		p.Values[at].stored = argument.Stored
	}
	return p
}

// typeOf returns a resource's type as the catalog has it: that of a data source starts with "data.".
func typeOf(r *wiring.Resource) string {
	if r.Config.Mode == configs.Managed {
		return r.Config.Type
	}
	return string(r.Config.Mode) + "." + r.Config.Type
}

// placesOf returns the places of a provider's blocks anywhere in the tree, and of its empty default if a resource gets that.
func (t *tree) placesOf(provider addrs.Provider) []Place {
	if places, done := t.places[provider]; done {
		return places
	}
	var places []Place
	seen := map[*configuration]bool{}
	add := func(i *Instance, key addrs.ProviderConfigKey) {
		if key.Provider != provider {
			return
		}
		if c := i.configuration(key, operand{}); !seen[c] && c.place().Seen() {
			seen[c] = true
			places = append(places, c.place())
		}
	}
	for _, i := range t.walk() {
		for _, c := range i.Module.ProviderConfigs {
			add(i, c.Key)
		}
		for _, r := range i.Module.Resources {
			add(i, r.ProviderKey)
		}
	}
	t.places[provider] = places
	return places
}

// keyedPlacesOf returns the place of each known instance of a provider's blocks with for_each.
func (t *tree) keyedPlacesOf(provider addrs.Provider) (places []Place) {
	for _, i := range t.walk() {
		for _, c := range i.Module.ProviderConfigs {
			if c.Key.Provider != provider || c.ForEach == nil {
				continue
			}
			instances, _ := eval.Instances(i.scope().known, c.Block) // there are none if the files do not show them
			for _, one := range instances {
				places = append(places, i.configuration(c.Key, constant(one.Key)).place())
			}
		}
	}
	return places
}

// A release is a provider from some version on.
type release struct {
	provider addrs.Provider
	since    string
}

// selects is Root.Selects, with the answer kept.
func (t *tree) selects(provider addrs.Provider, since string) bool {
	key := release{provider, since}
	if _, done := t.releases[key]; !done {
		t.releases[key] = t.root.Selects(provider, since)
	}
	return t.releases[key]
}
