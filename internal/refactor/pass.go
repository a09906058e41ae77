package refactor

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// passedProviders is the items that a plan adds to one call's providers map.
type passedProviders struct {
	call  *wiring.Call
	items []rewrite.Item
}

// A supply is a provider configuration that a plan has already made available in a module.
type supply struct {
	module *wiring.Module
	key    addrs.ProviderConfigKey
}

// PassProvider adds NAME.ALIAS of the child module to a call's providers map, with the caller's configuration of the
// same provider and alias as its value. If the caller does not have that, Supply brings it down from above.
func (p *Plan) PassProvider(call *wiring.Call, child *wiring.LocalName, alias string) *rewrite.Plan {
	parent := p.nameFor(call.From, child)
	if parent == nil || call.ProvidersUnknown {
		return p.Abandon()
	}
	p.pass(call, addrs.LocalProviderConfig{Name: child.Name, Alias: alias}, addrs.LocalProviderConfig{Name: parent.Name, Alias: alias})
	return p.Supply(parent, alias)
}

// pass adds an item to a call's providers map.
func (p *Plan) pass(call *wiring.Call, inChild, inParent addrs.LocalProviderConfig) {
	i := slices.IndexFunc(p.passed, func(s *passedProviders) bool { return s.call == call })
	if i < 0 {
		p.BeforeFix(p.writePending)
		i = len(p.passed)
		p.passed = append(p.passed, &passedProviders{call: call})
	}
	p.passed[i].items = append(p.passed[i].items, referenceItem(inChild.String(), inParent.String()))
}

// nameFor returns the module's name for the provider that another module's name means.
// If the module has none, the plan declares the same name there.
func (p *Plan) nameFor(m *wiring.Module, other *wiring.LocalName) *wiring.LocalName {
	same := m.ResolveLocalName(other.Name)
	if same.Provider == other.Provider && (same.Entry != nil || len(same.Uses) > 0) {
		return same
	}
	for _, n := range m.LocalNames {
		if n.Provider == other.Provider {
			return n
		}
	}
	if m.LocalName(other.Name) != nil || !other.Provider.Known() {
		return nil
	}
	same.Provider = other.Provider
	p.DeclareSource(same, other.Source())
	return same
}

// Supply declares NAME.ALIAS in a module and passes it down through every call that leads there.
// It is abandoned if a root module does not have the configuration.
func (p *Plan) Supply(n *wiring.LocalName, alias string) *rewrite.Plan {
	m, key := n.Module, addrs.ProviderConfigKey{Provider: n.Provider, Alias: alias}
	if p.supplied[supply{m, key}] {
		return &p.Plan
	}
	if p.supplied == nil {
		p.supplied = map[supply]bool{}
	}
	p.supplied[supply{m, key}] = true
	missing := m.MissingAt(key)
	if len(missing) == 0 && !m.CanName(key) {
		return p.Abandon() // only files that tfwire cannot read could define it
	}
	for _, invocation := range missing {
		switch {
		case alias == "":
			p.Declare(n)
		case invocation.Root != nil && invocation.Root.Kind != load.Reusable:
			return p.Abandon()
		case !m.ListsAlias(key):
			p.DeclareAlias(n, alias)
			p.MarkUnsafe()
		}
		if invocation.Call != nil {
			p.PassProvider(invocation.Call, n, alias)
		}
	}
	return &p.Plan
}

func (p *Plan) writePassedProviders() {
	for _, s := range p.passed {
		if s.call.Providers == nil {
			p.AppendApart(s.call.Block, rewrite.Item{Key: "providers", Value: rewrite.Object(s.items...)})
		} else {
			p.AppendToObject(&s.call.Providers.Attribute.Value, s.items...)
		}
	}
	p.passed = nil
}

// PassAsMap turns an argument into a providers map. The argument may be a reference, a list of references,
// or a map under the wrong name.
func (p *Plan) PassAsMap(call *wiring.Call, argument *syntax.Attribute) *rewrite.Plan {
	misnamed := argument.Name != "providers"
	if misnamed && call.Providers != nil {
		return p.Abandon()
	}
	if misnamed {
		p.ReplaceWord(argument.NameRange, argument.Name, "providers")
	}
	if _, isMap := argument.Value.Items(); isMap {
		return &p.Plan
	}
	if inner := writtenMap(&argument.Value); inner != nil {
		return p.Replace(argument.Value.Range, inner.Range.Text())
	}
	values, isList := argument.Value.Elements()
	if !isList {
		values = []*syntax.Expr{&argument.Value}
	}
	var items []rewrite.Item
	for _, value := range values {
		r := configs.ReadProviderConfigRef(value)
		key := keyFor(call, r.LocalProviderConfig).String()
		repeated := slices.ContainsFunc(items, func(item rewrite.Item) bool { return item.Key == key })
		if !call.From.NamesProviderConfig(r) || r.InstanceKey != nil || repeated {
			return p.Abandon()
		}
		items = append(items, referenceItem(key, r.String()))
	}
	return p.Set(&argument.Value, rewrite.Object(items...))
}

// writtenMap returns the map inside native parentheses or tomap(), or nil.
func writtenMap(value *syntax.Expr) *syntax.Expr {
	node := syntax.Unwrap(value.Node())
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "tomap" && len(call.Args) == 1 {
		node = call.Args[0]
	}
	if _, isMap := node.(*hclsyntax.ObjectConsExpr); !isMap || value.IsJSON() {
		return nil
	}
	return value.Part(node)
}

// keyFor returns the key under which a call should pass a configuration: the child's local name for the provider,
// with the same alias if the child declares it.
func keyFor(call *wiring.Call, value addrs.LocalProviderConfig) addrs.LocalProviderConfig {
	if call.To != nil {
		for _, n := range call.To.LocalNames {
			if n.Provider != call.From.ResolveLocalName(value.Name).Provider {
				continue
			}
			if n.Entry != nil && n.Entry.ListsAlias(value.Alias) {
				return addrs.LocalProviderConfig{Name: n.Name, Alias: value.Alias}
			}
			return addrs.LocalProviderConfig{Name: n.Name}
		}
	}
	return addrs.LocalProviderConfig{Name: value.Name}
}
