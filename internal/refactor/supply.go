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

// A passing is the items that a plan adds to one call's providers map.
type passing struct {
	call  *wiring.Call
	items []rewrite.Item
}

type supply struct {
	module *wiring.Module
	slot   addrs.ProviderConfigKey
}

// PassProvider makes a call hand the callee's name.alias the caller's configuration with the same address
// and alias. If the caller does not hold that, it is declared and passed at each level above.
func (p *Plan) PassProvider(call *wiring.Call, child *wiring.LocalName, alias string) *rewrite.Plan {
	parent := p.nameFor(call.From, child)
	if parent == nil || call.ProvidersUnknown {
		return p.Abandon()
	}
	i := slices.IndexFunc(p.passings, func(s *passing) bool { return s.call == call })
	if i < 0 {
		p.BeforeFix(p.writePending)
		i, p.passings = len(p.passings), append(p.passings, &passing{call: call})
	}
	key, value := addrs.LocalProviderConfig{Name: child.Name, Alias: alias}, addrs.LocalProviderConfig{Name: parent.Name, Alias: alias}
	p.passings[i].items = append(p.passings[i].items, rewrite.Item{Key: key.String(), Value: rewrite.Reference(value.String())})
	return p.Supply(parent, alias)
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

// Supply makes a module hold name.alias however it is run. It is abandoned if a root lacks the configuration.
func (p *Plan) Supply(n *wiring.LocalName, alias string) *rewrite.Plan {
	m, key := n.Module, addrs.ProviderConfigKey{Provider: n.Provider, Alias: alias}
	if p.supplied[supply{m, key}] {
		return &p.Plan
	}
	if p.supplied == nil {
		p.supplied = map[supply]bool{}
	}
	p.supplied[supply{m, key}] = true
	lacking := m.MissingAt(key)
	if len(lacking) == 0 && !slices.ContainsFunc(m.InScope(), func(inScope addrs.LocalProviderConfig) bool {
		return inScope.Alias == alias && m.ResolveLocalName(inScope.Name).Provider == n.Provider
	}) {
		return p.Abandon() // it may be held in what cannot be seen, but nothing shows it
	}
	for _, invocation := range lacking {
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

func (p *Plan) writePassings() {
	for _, s := range p.passings {
		if s.call.Providers == nil {
			p.AppendApart(s.call.Block, rewrite.Item{Key: "providers", Value: rewrite.Object(s.items...)})
		} else {
			p.AddItems(&s.call.Providers.Attribute.Value, s.items...)
		}
	}
	p.passings = nil
}

// PassAsMap rewrites as a providers map an argument that holds one reference or a list of them,
// or a map under the wrong name. Each goes to the child's alias of the same name, or else to its default.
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
		if !call.From.NamesProviderConfig(r) || r.InstanceKey != nil || slices.ContainsFunc(items, func(item rewrite.Item) bool { return item.Key == key }) {
			return p.Abandon()
		}
		items = append(items, rewrite.Item{Key: key, Value: rewrite.Reference(r.String())})
	}
	if len(items) == 0 {
		return p.Set(&argument.Value, rewrite.Literal("{}"))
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

func keyFor(call *wiring.Call, value addrs.LocalProviderConfig) addrs.LocalProviderConfig {
	if call.To == nil {
		return addrs.LocalProviderConfig{Name: value.Name}
	}
	for _, n := range call.To.LocalNames {
		if n.Provider != call.From.ResolveLocalName(value.Name).Provider {
			continue
		}
		if n.Entry != nil && n.Entry.ListsAlias(value.Alias) {
			return addrs.LocalProviderConfig{Name: n.Name, Alias: value.Alias}
		}
		return addrs.LocalProviderConfig{Name: n.Name}
	}
	return addrs.LocalProviderConfig{Name: value.Name}
}
