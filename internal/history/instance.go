package history

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// everyInstance is the key of a block with count or for_each whose instances are not told apart.
const everyInstance addrs.InstanceKey = "*"

// An instance is a module as one path of calls reaches it. It works out only what it is asked for, and keeps that.
type instance struct {
	*run
	root *wiring.Root
	// module is nil if it cannot be seen. Parent and call are nil for the root module.
	module  *wiring.Module
	parent  *instance
	call    *wiring.Call
	address addrs.Address
	each    eval.Instance
	// dropped is set if this call, or one above, surely has no instance with the key in the address.
	dropped bool
	// blind is set if the call's arguments are taken as unknown.
	blind bool

	children  map[addrs.Step]*instance
	configs   map[addrs.ProviderConfigKey]*Config
	variables map[string]cty.Value
	repeats   map[*syntax.Block]*repetition
	names     *eval.Scope
	placed    *place.Instance
}

// A run is what the comparisons of all roots share.
type run struct {
	indexes   indexes
	evaluator place.Evaluator
	// keys has the results of decidingKeys.
	keys map[modulePair]keySet
	// misplaced has the misplaced resources of each graph that was asked about.
	misplaced map[*wiring.Graph]map[rootResource]bool
	// secrets has the credentials in the provider blocks of a module.
	secrets map[*wiring.Module][]text.Range
	// edits has the lines that differ between two versions of a file.
	edits map[[2]*text.File][]udiff.Edit
}

func (r *run) rootInstance(root *wiring.Root) *instance {
	return &instance{run: r, root: root, module: root.RootModule}
}

func (i *instance) depth() int    { return len(i.address) }
func (i *instance) index() *index { return i.indexes.of(i.module) }

// enter returns the instance of a call, or nil if the step names no call of the module.
func (i *instance) enter(step addrs.Step) *instance {
	call := i.index().calls[step.Name]
	if step.Type != addrs.ModuleStep || call == nil {
		return nil
	}
	if i.children[step] == nil {
		child := &instance{
			run: i.run, root: i.root, module: call.To, parent: i, call: call,
			address: append(slices.Clip(i.address), step),
		}
		child.each, child.dropped = i.instanceOf(call.Block, step.Key)
		put(&i.children, step, child)
	}
	return i.children[step]
}

func put[Key comparable, Value any](table *map[Key]Value, key Key, value Value) {
	if *table == nil {
		*table = map[Key]Value{}
	}
	(*table)[key] = value
}

// find returns the module at an address below this one. If there is none, sure says that the files show as much.
func (i *instance) find(address addrs.Address) (found *instance, sure bool) {
	sure = true
	for _, step := range address {
		if i.module == nil {
			return nil, false
		}
		sure = sure && i.index().complete
		i = i.enter(step)
		if i == nil {
			return nil, sure
		}
	}
	return i, true
}

// resource returns the block of a resource at an address below the module, and the module that has it.
// If there is none, sure says that the files show as much.
func (i *instance) resource(address addrs.Address) (r *wiring.Resource, in *instance, sure bool) {
	in, sure = i.find(address[:len(address)-1])
	if in == nil || in.module == nil {
		return nil, nil, in == nil && sure
	}
	r = in.index().resources[withoutKey(address[len(address)-1])]
	for above := in; above != nil && r == nil; above = above.parent {
		sure = sure && above.index().complete // a moved block may be in any of them
	}
	return r, in, sure
}

// declares reports whether there is a block for an address below the module.
func (i *instance) declares(address addrs.Address) bool {
	if address[len(address)-1].Type == addrs.ModuleStep {
		found, _ := i.find(address)
		return found != nil
	}
	r, _, _ := i.resource(address)
	return r != nil
}

// A repetition is the instances of a block. It is empty if the files do not show them.
type repetition struct {
	known bool
	keys  []addrs.InstanceKey
	byKey map[addrs.InstanceKey]eval.Instance
}

// instances returns those of one of the module's blocks.
func (i *instance) instances(block *syntax.Block) *repetition {
	if i.repeats[block] == nil {
		all, known := i.evaluateInstances(block)
		r := &repetition{known: known, byKey: map[addrs.InstanceKey]eval.Instance{}}
		for _, one := range all {
			key := addrs.KeyOf(one.Key)
			r.keys, r.byKey[key] = append(r.keys, key), one
		}
		put(&i.repeats, block, r)
	}
	return i.repeats[block]
}

func (i *instance) evaluateInstances(block *syntax.Block) (all []eval.Instance, known bool) {
	if lifecycle := block.Block("lifecycle"); lifecycle != nil && lifecycle.Attribute("enabled") != nil {
		enabled, known := i.scope().Bool(&lifecycle.Attribute("enabled").Value)
		if !enabled {
			return nil, known
		}
	}
	all, err := eval.Instances(i.scope(), block)
	return all, err == nil
}

// hasNoInstance reports whether count, for_each or enabled surely leaves a block without one.
func (i *instance) hasNoInstance(block *syntax.Block) bool {
	all := i.instances(block)
	return all.known && len(all.keys) == 0
}

// instanceOf returns the instance of a block that has a key, and whether there surely is none.
func (i *instance) instanceOf(block *syntax.Block, key addrs.InstanceKey) (_ eval.Instance, dropped bool) {
	if key == everyInstance || key == "" && eval.CountOrForEach(block) == nil && block.Block("lifecycle") == nil {
		return eval.Instance{}, i.dropped
	}
	all := i.instances(block)
	for _, own := range []addrs.InstanceKey{key, "", "0"} {
		// The engines move between the only instance and the first of a count.
		if one, found := all.byKey[own]; found && (own == key || own+key == "0") {
			return one, i.dropped
		}
	}
	return eval.Instance{}, i.dropped || all.known
}

// keysOf returns the keys of a block's instances. It tells them apart only if asked to, and if the files show them.
func (i *instance) keysOf(block *syntax.Block, apart bool) []addrs.InstanceKey {
	if eval.CountOrForEach(block) == nil {
		return []addrs.InstanceKey{""}
	}
	if !apart || !i.instances(block).known {
		return []addrs.InstanceKey{everyInstance}
	}
	return i.instances(block).keys
}

func (i *instance) scope() *eval.Scope {
	if i.names == nil {
		env := i.module.Env(i.root.RootModule.Dir)
		env.Account = nil
		env.Lookup = func(root, name string) cty.Value {
			if root != "var" {
				return cty.DynamicVal
			}
			return i.variable(name)
		}
		i.names = eval.New(env)
	}
	return i.names
}

func (i *instance) variable(name string) cty.Value {
	value, seen := i.variables[name]
	if !seen {
		value = i.argument(name)
		put(&i.variables, name, value)
	}
	return value
}

func (i *instance) argument(name string) cty.Value {
	declared := i.module.Variables[name]
	if declared == nil || i.blind {
		return cty.DynamicVal
	}
	if i.call == nil && i.root.Unit != nil {
		return cty.DynamicVal // the unit's inputs may set it
	} else if i.call == nil {
		return i.places().Assumed(name)
	}
	if i.call.Block.Attribute(name) != nil {
		return i.each.Bind(i.parent.scope()).Value(&i.call.Block.Attribute(name).Value)
	}
	if fallback := declared.Attribute("default"); fallback != nil {
		if value, known := fallback.Value.Constant(); known {
			return value
		}
	}
	return cty.DynamicVal
}

// config returns what the module gets for a provider configuration.
func (i *instance) config(key addrs.ProviderConfigKey) *Config {
	if i.configs[key] == nil {
		put(&i.configs, key, i.resolve(key))
	}
	return i.configs[key]
}

func (i *instance) resolve(key addrs.ProviderConfigKey) *Config {
	if i.parent == nil {
		return &Config{Binding: i.root.Binding(key), owner: i}
	}
	step := i.step(key)
	if !step.Continues {
		return &Config{Binding: step.End, owner: i}
	}
	var ref *configs.ProviderConfigRef
	if step.Passed != nil {
		ref = step.Passed.InParent
	}
	return i.parent.selected(step.Key, ref, i.each)
}

// step is Call.Step. A module that cannot be seen is taken to have no provider block, and the caller's local names.
func (i *instance) step(key addrs.ProviderConfigKey) wiring.Step {
	if i.module != nil {
		return i.call.Step(key)
	}
	for _, passed := range i.call.PassedProviders {
		if passed.Parent != nil && passed.Parent.Key(passed.InChild.Alias) == key {
			return wiring.Step{Continues: true, Key: passed.ParentKey(), Passed: passed}
		}
	}
	return wiring.Step{Continues: key.Alias == "" && !i.call.ProvidersUnknown, Key: key, End: wiring.Binding{Key: key}}
}

// selected returns the configuration that a reference, which may be nil, selects for one instance of its block.
func (i *instance) selected(key addrs.ProviderConfigKey, ref *configs.ProviderConfigRef, each eval.Instance) *Config {
	config := i.config(key)
	if !isKeyed(ref) {
		return config
	}
	return config.instance(addrs.KeyOf(each.Bind(i.scope()).Value(ref.InstanceKey)))
}

func isKeyed(ref *configs.ProviderConfigRef) bool { return ref != nil && ref.InstanceKey != nil }

// passesKeys reports whether a call, which may be nil, passes an instance of a provider block with for_each.
func passesKeys(call *wiring.Call) bool {
	return call != nil && slices.ContainsFunc(call.PassedProviders, func(p *wiring.PassedProvider) bool { return isKeyed(p.InParent) })
}
