package place

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A scope gives a meaning to the names in the expressions of one instance.
type scope struct {
	in *Instance
	// known and assumed give the two values of an operand.
	known, assumed *eval.Scope
	// bound holds each, count and the iterators of dynamic blocks.
	bound map[string]operand
}

// names is what the scopes of one instance share.
type names struct {
	scope
	values map[string]operand
}

func (i *Instance) scope() scope {
	if i.names == nil {
		i.names = &names{values: map[string]operand{}, scope: scope{
			in:      i,
			known:   i.evalScope(func(name string) cty.Value { return orNull(i.variable(name).known) }),
			assumed: i.evalScope(func(name string) cty.Value { return orNull(i.variable(name).assumed) }),
		}}
	}
	return i.names.scope
}

func (i *Instance) evalScope(variable func(name string) cty.Value) *eval.Scope {
	env := i.Module.Env(i.tree.root.RootModule.Dir)
	if i.tree.top.blurred { // relative paths start at the root, and this tree stands for any root
		env.Store, env.WorkDir = nil, ""
	}
	env.Account = &i.tree.account
	env.Lookup = func(root, name string) cty.Value {
		if root == "var" && name != "" {
			return variable(name)
		}
		return cty.DynamicVal
	}
	return eval.New(env)
}

func (s scope) with(name string, value operand) scope {
	bound := map[string]operand{}
	maps.Copy(bound, s.bound)
	bound[name] = value
	return scope{s.in, s.known.With(name, value.known), s.assumed.With(name, value.assumed), bound}
}

// at returns the scope as one repetition of a block sees it.
func (s scope) at(repetition eval.Instance) scope {
	switch {
	case repetition.Key.Type() == cty.NilType:
		return s
	case repetition.Counted():
		return s.with("count", object(map[string]operand{"index": constant(repetition.Key)}))
	}
	value := opaque(varying)
	if repetition.Value.Type() != cty.NilType && repetition.Value.IsWhollyKnown() {
		value = constant(repetition.Value)
	}
	return s.with("each", object(map[string]operand{"key": constant(repetition.Key), "value": value}))
}

// withEach returns the scope in which one instance of a provider block with for_each is configured.
func (s scope) withEach(forEach *syntax.Expr, key operand) scope {
	elements := s.operand(forEach)
	value, listed := elements.items[string(key.spelling)]
	if configs.CallsFunction(s.in.Module.FollowLocals(forEach), "toset") || orNull(elements.known).Type().IsSetType() {
		value = key
	} else if !listed {
		value = opaque(combine("index", elements.spelling, key.spelling))
	}
	return s.with("each", object(map[string]operand{"key": key, "value": value}))
}

// instanceKey returns the key in a reference such as aws.by_region["eu-west-1"], or null.
func (s scope) instanceKey(ref *configs.ProviderConfigRef) operand {
	if ref == nil || ref.InstanceKey == nil {
		return operand{}
	}
	return s.operand(ref.InstanceKey)
}

// named returns the value of a name, and works it out only once.
func (i *Instance) named(name string, work func() operand) operand {
	i.scope()
	if _, done := i.names.values[name]; !done {
		i.names.values[name] = opaque(varying) // what a name that refers to itself gets
		i.names.values[name] = work()
	}
	return i.names.values[name]
}

func (i *Instance) local(name string) operand {
	return i.named("local."+name, func() operand {
		if local := i.Module.Locals[name]; local != nil {
			return i.scope().operand(&local.Value)
		}
		return opaque(varying)
	})
}

// variable returns what the caller gives. A variable of the root is never known, since any run may set it.
func (i *Instance) variable(name string) operand {
	if given, isInput := i.arguments[name]; isInput {
		return given
	}
	return i.named("var."+name, func() operand {
		if !i.isRoot() {
			return i.agreedArgument(name)
		}
		variable, value := opaque(combine("var", spelling(name))), i.tree.valueInFiles(name)
		if value != nil && !hasOptionalDefaults(i.Module.Variables[name]) {
			variable.assumed = i.Module.Scope().Value(&value.Value)
		}
		return variable
	})
}

// Assumed returns the value that a variable of the root module has unless a run sets it. It may be unknown.
func (i *Instance) Assumed(variable string) cty.Value { return orNull(i.variable(variable).assumed) }

// agreedArgument returns what all calls of the instance give a variable that no place depends on, if they agree.
func (i *Instance) agreedArgument(name string) operand {
	// In a tree from anyInstanceOf, it is not known which calls would share an instance.
	if i.blurred || i.tree.top.blurred {
		return opaque(varying)
	}
	i.tree.walk()
	agreed := opaque(varying)
	for n, c := range i.callers {
		given := c.from.scope().argument(c.call, name)
		if n > 0 && given.spelling != agreed.spelling {
			return opaque(varying)
		}
		agreed = given
	}
	return agreed
}

// valueInFiles returns what a root's variable is unless a run sets it: its value in the files that the engine loads
// unasked, or else its default. A file that Git ignores does not count, since other clones and revisions lack it.
func (t *tree) valueInFiles(name string) *syntax.Attribute {
	if t.variableFiles == nil {
		t.variableFiles = map[string]*syntax.Attribute{}
		g, dir := t.root.RootModule.Graph, t.root.Dir
		files := []string{"terraform.tfvars"}
		entries, _ := g.Store.List(dir)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name, ".auto.tfvars") {
				files = append(files, entry.Name)
			}
		}
		for _, file := range files {
			if g.Store.Has(dir, file) && !g.GitIgnores(filepath.Join(dir, file), false) {
				for _, attribute := range configs.ReadFile(g.Store, dir, file).Parse().Attributes {
					t.variableFiles[attribute.Name] = attribute
				}
			}
		}
	}
	declared := t.root.RootModule.Variables[name]
	switch {
	case declared == nil || declared.Attribute("sensitive") != nil:
		return nil
	case t.variableFiles[name] != nil:
		return t.variableFiles[name]
	}
	return declared.Attribute("default")
}

// argument returns what a call gives one variable of its module.
func (s scope) argument(call *wiring.Call, name string) operand {
	declared, written := call.To.Variables[name], call.Block.Attribute(name)
	if declared == nil {
		return opaque(varying)
	}
	var given operand
	if written != nil {
		given = s.operand(&written.Value)
	}
	if written == nil || orNull(given.known).IsNull() && declared.Attribute("nullable") != nil {
		given = opaque(varying)
		if fallback := declared.Attribute("default"); fallback != nil {
			given = s.operand(&fallback.Value)
		}
	}
	if hasOptionalDefaults(declared) && given.items != nil {
		return opaque(given.spelling)
	}
	return given
}

var optionalWithDefault = regexp.MustCompile(`optional\((?:\w+|\w+\(.*\))\s*,`)

// hasOptionalDefaults reports whether a variable's type may add values to what it is given.
func hasOptionalDefaults(variable *syntax.Block) bool {
	kind := variable.Attribute("type")
	return kind != nil && optionalWithDefault.Match(kind.Value.Range.Bytes())
}

// data returns an attribute of a data source. One that reports its own configuration's place is that place.
// Any other is told by what it asks for and where, so that its name makes no difference.
func (i *Instance) data(dataType, name string, path []string) operand {
	r := i.resource("data." + dataType + "." + name)
	if r == nil {
		return opaque(varying)
	}
	source := func() Place { return i.configuration(r.ProviderKey, i.scope().instanceKey(r.ProviderRef)).place() }
	for _, argument := range catalog.PlaceArguments(r.ProviderKey.Provider) {
		reports := argument.Gives == catalog.GivesData && len(path) == 1 && slices.Equal(argument.Path, []string{dataType, path[0]})
		if !reports || len(i.scope().body(r.Config.Block).items) > 0 {
			continue
		}
		switch v, seen := source().Value(argument.Aspect); {
		case !seen:
			return opaque(varying)
		case !v.Set():
			return opaque(fromEnvironment(argument.Aspect))
		default:
			return opaque(v.spelling)
		}
	}
	return i.named(r.Address(), func() operand {
		parts := []spelling{i.scope().body(r.Config.Block).spelling}
		for _, v := range source().Values {
			parts = append(parts, v.spelling)
		}
		return opaque(combine("data."+dataType, parts...))
	}).follow(path)
}

// resource returns the module's block with that address, or nil.
func (i *Instance) resource(address string) *wiring.Resource {
	if i.tree.resources[i.Module] == nil {
		byAddress := map[string]*wiring.Resource{}
		for _, r := range i.Module.Resources {
			if r.Config != nil {
				byAddress[r.Address()] = r
			}
		}
		i.tree.resources[i.Module] = byAddress
	}
	return i.tree.resources[i.Module][address]
}
