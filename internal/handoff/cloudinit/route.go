package cloudinit

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// mostSteps keeps the routes to one place few, however many paths lead there.
const mostSteps = 4

// A Route is the way of a rendered value from its config to an expression.
type Route struct {
	Config Config
	Steps  []Step
	// Entry is the expression that chooses this value: the consumer's own, or else the argument of Call.
	Entry       *syntax.Expr
	EntryModule *wiring.Module
	Call        *wiring.Call

	// beforeEntry counts the steps that the value has behind it at Entry.
	beforeEntry int
	// variable is set, and Config is not, while the route starts at a module's input.
	variable string
	// loose is set when the value may be null or a list on its way, so that no function can be put round it.
	loose bool
	// overridable is set when a variable may take the value's place, and so share its steps.
	overridable bool
}

func (r *Route) then(later *Route) *Route {
	if r == nil || len(r.Steps)+len(later.Steps) > mostSteps {
		return nil
	}
	joined := *r
	joined.Steps, joined.loose = slices.Concat(r.Steps, later.Steps), r.loose || later.loose
	joined.overridable = r.overridable || later.overridable
	return &joined
}

// A tracer follows values backwards. It looks at each local, output and input once.
type tracer struct {
	configs map[*wiring.Module][]Config
	named   map[definition]*Route
	inputs  map[input][]*Route
	depth   int
}

type definition struct {
	module *wiring.Module
	value  text.Range
}

type input struct {
	module *wiring.Module
	name   string
}

// routes returns every route to an expression, over all the callers of its module.
func (t *tracer) routes(m *wiring.Module, expr *syntax.Expr, call *wiring.Call) []*Route {
	route := t.trace(m, expr)
	if route == nil {
		return nil
	}
	if route.variable == "" {
		entered := *route
		entered.Entry, entered.EntryModule, entered.Call, entered.beforeEntry = expr, m, call, len(route.Steps)
		return []*Route{&entered}
	}
	var routes []*Route
	for _, given := range t.given(input{m, route.variable}) {
		if joined := given.then(route); joined != nil {
			routes = append(routes, joined)
		}
	}
	return routes
}

func (t *tracer) given(in input) []*Route {
	if routes, seen := t.inputs[in]; seen {
		return routes
	}
	type way struct {
		entry     *syntax.Expr
		config    Config
		functions [mostSteps]Function
	}
	var routes []*Route
	seen := map[way]bool{}
	for _, call := range in.module.Callers {
		argument := call.Block.Attribute(in.name)
		if argument == nil {
			continue
		}
		for _, route := range t.routes(call.From, &argument.Value, call) {
			key := way{entry: route.Entry, config: route.Config}
			for i, step := range route.Steps {
				key.functions[i] = step.Function
			}
			if !seen[key] {
				seen[key], routes = true, append(routes, route)
			}
		}
	}
	t.inputs[in] = routes
	return routes
}

// trace returns the route to an expression from a config or from an input of its module, or nil.
func (t *tracer) trace(m *wiring.Module, expr *syntax.Expr) *Route {
	t.depth++
	defer func() { t.depth-- }()
	if t.depth > syntax.MaxNesting {
		return nil
	}
	expr = eval.Inner(expr)
	if choice, ok := expr.Node().(*hclsyntax.ConditionalExpr); ok {
		return t.traceChoice(m, expr, choice)
	}
	if name, arguments := eval.Call(expr); name != "" {
		return t.traceCall(m, expr, name, arguments)
	}
	steps := eval.Steps(expr)
	if len(steps) < 2 {
		return nil
	}
	_, isSplat := expr.Node().(*hclsyntax.SplatExpr)
	return t.traceReference(m, steps).then(&Route{loose: isSplat})
}

// traceChoice follows a condition that is not known only where it chooses between a config and nothing or a variable.
// Otherwise it may well be the caller's way of saying which encoding it passes or wants.
func (t *tracer) traceChoice(m *wiring.Module, expr *syntax.Expr, choice *hclsyntax.ConditionalExpr) *Route {
	yes, no := expr.Part(choice.TrueResult), expr.Part(choice.FalseResult)
	holds, known := m.Scope().Bool(expr.Part(choice.Condition))
	if known && !holds || !known && (isEmpty(yes) || isInput(yes)) {
		yes, no = no, yes
	}
	if !known && isInput(no) {
		return t.traceFallback(m, yes)
	}
	if !known && !isEmpty(no) {
		return nil
	}
	if route := t.trace(m, yes); route != nil && (known || route.variable == "" && !route.overridable) {
		return route.then(&Route{loose: true})
	}
	return nil
}

// traceFallback follows the config that serves when a variable gives no user data.
func (t *tracer) traceFallback(m *wiring.Module, expr *syntax.Expr) *Route {
	if route := t.trace(m, expr); route != nil && route.variable == "" {
		return route.then(&Route{loose: true, overridable: true})
	}
	return nil
}

func isInput(expr *syntax.Expr) bool {
	steps := eval.Steps(eval.Inner(expr))
	return len(steps) >= 2 && steps[0] == "var"
}

func isEmpty(expr *syntax.Expr) bool {
	value, constant := expr.Constant()
	word, isString := expr.String()
	return constant && value.IsNull() || isString && word == ""
}

func (t *tracer) traceCall(m *wiring.Module, call *syntax.Expr, name string, arguments []*syntax.Expr) *Route {
	switch name {
	case string(Encode), string(Zip), string(Decode):
		return t.trace(m, arguments[0]).then(&Route{Steps: []Step{{Function(name), m, call, arguments[0]}}})
	case "sensitive", "nonsensitive", "tostring", "trimspace", "chomp":
		return t.trace(m, arguments[0])
	case "try":
		route := t.trace(m, arguments[0])
		if route != nil && slices.ContainsFunc(route.Steps, func(s Step) bool { return s.Function == Decode && call.Range.Contains(s.Call.Range) }) {
			return nil // the way to take a value in either encoding
		}
		return route.then(&Route{loose: true})
	case "coalesce":
		if len(arguments) == 2 && isInput(arguments[0]) {
			if route := t.traceFallback(m, arguments[1]); route != nil {
				return route
			}
		}
		fallthrough
	case "one", "element":
		return t.trace(m, arguments[0]).then(&Route{loose: true})
	case "join":
		if len(arguments) == 2 && isEmpty(arguments[0]) {
			return t.trace(m, arguments[1])
		}
	}
	return nil
}

func (t *tracer) traceReference(m *wiring.Module, steps []string) *Route {
	root, name, rest := steps[0], steps[1], steps[2:]
	switch root {
	case "var":
		if onlyIndexes(rest) && name != "" {
			return &Route{variable: name}
		}
	case "local":
		if local := m.Locals[name]; local != nil {
			return t.traceMember(m, &local.Value, rest)
		}
	case "module":
		return t.traceOutput(m, name, rest)
	default:
		if root == "data" && len(rest) > 0 {
			root, name, rest = "data."+name, rest[0], rest[1:]
		}
		at := slices.IndexFunc(t.configs[m], func(c Config) bool { return c.Name == name && c.Address() == root+"."+name })
		if at >= 0 && slices.Contains(rest, "rendered") {
			return &Route{Config: t.configs[m][at]}
		}
	}
	return nil
}

// traceMember follows the part of a local that some keys pick.
func (t *tracer) traceMember(m *wiring.Module, value *syntax.Expr, keys []string) *Route {
	if onlyIndexes(keys) {
		return t.traceOnce(m, value)
	}
	items, _ := value.Items()
	for _, item := range items {
		if key, constant := eval.Key(item); constant && key == keys[0] {
			return t.traceMember(m, item.Value, keys[1:])
		}
	}
	return nil
}

func onlyIndexes(steps []string) bool {
	return !slices.ContainsFunc(steps, func(step string) bool { return step != "" })
}

func (t *tracer) traceOutput(m *wiring.Module, name string, rest []string) *Route {
	at := slices.IndexFunc(m.Calls, func(c *wiring.Call) bool { return c.Name == name })
	if at < 0 || m.Calls[at].To == nil {
		return nil
	}
	call := m.Calls[at]
	if len(rest) > 0 && (call.Block.Attribute("count") != nil || call.Block.Attribute("for_each") != nil) {
		rest = rest[1:]
	}
	if len(rest) == 0 || !onlyIndexes(rest[1:]) || call.To.Outputs[rest[0]] == nil {
		return nil
	}
	route := t.traceNamed(call.To, call.To.Outputs[rest[0]].Attribute("value"))
	if route == nil || route.variable == "" {
		return route
	}
	return t.traceNamed(m, call.Block.Attribute(route.variable)).then(route)
}

func (t *tracer) traceNamed(m *wiring.Module, argument *syntax.Attribute) *Route {
	if argument == nil {
		return nil
	}
	return t.traceOnce(m, &argument.Value)
}

func (t *tracer) traceOnce(m *wiring.Module, value *syntax.Expr) *Route {
	key := definition{m, value.Range}
	if _, seen := t.named[key]; !seen {
		t.named[key] = nil // what a value that refers to itself gets
		t.named[key] = t.trace(m, value)
	}
	return t.named[key]
}
