package cloudinit

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// mostConversions limits the length of a route, so that a module with many callers still has few distinct routes.
const mostConversions = 4

// A Route is the way that user data takes from its origin to an expression.
type Route struct {
	Origin      *Origin
	Conversions []Conversion
	// Given is the expression that picks this value, in the module GivenIn.
	// It is an argument of Call, or the resource's own argument if Call is nil.
	Given   *syntax.Expr
	GivenIn *wiring.Module
	Call    *wiring.Call

	// conversionsAtGiven counts the conversions up to and including those in Given.
	conversionsAtGiven int
	// variable is set, and Origin is not, while the route is traced back only as far as an input variable.
	variable string
	// mayBeNoString is set when the value may be null or a list on its way, so that no function can be put round it.
	mayBeNoString bool
	// overridable is set when the value is only the fallback for a variable, which goes through the same conversions.
	overridable bool
}

// then returns the route extended by a later stretch, or nil if r is nil or the result is too long.
func (r *Route) then(later *Route) *Route {
	if r == nil || len(r.Conversions)+len(later.Conversions) > mostConversions {
		return nil
	}
	joined := *r
	joined.Conversions = slices.Concat(r.Conversions, later.Conversions)
	joined.mayBeNoString = r.mayBeNoString || later.mayBeNoString
	joined.overridable = r.overridable || later.overridable
	return &joined
}

// isLike reports whether two routes take one origin through the same functions from the same expression.
func (r *Route) isLike(other *Route) bool {
	sameFunction := func(a, b Conversion) bool { return a.Function == b.Function }
	return r.Given == other.Given && r.Origin.is(other.Origin) &&
		slices.EqualFunc(r.Conversions, other.Conversions, sameFunction)
}

// A tracer follows values back to their origins. It looks at each local, output and input variable once.
type tracer struct {
	configs []Config
	traced  map[definition]*Route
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
		whole := *route
		whole.Given, whole.GivenIn, whole.Call, whole.conversionsAtGiven = expr, m, call, len(route.Conversions)
		return []*Route{&whole}
	}
	var routes []*Route
	for _, given := range t.routesToInput(input{m, route.variable}) {
		if joined := given.then(route); joined != nil {
			routes = append(routes, joined)
		}
	}
	return routes
}

// routesToInput returns the distinct routes by which callers give user data to an input variable.
func (t *tracer) routesToInput(in input) []*Route {
	if routes, seen := t.inputs[in]; seen {
		return routes
	}
	var routes []*Route
	for _, call := range in.module.Callers {
		argument := call.Block.Attribute(in.name)
		if argument == nil || eval.HasNoInstance(call.From.Scope(), call.Block) {
			continue
		}
		for _, route := range t.routes(call.From, &argument.Value, call) {
			if !slices.ContainsFunc(routes, route.isLike) {
				routes = append(routes, route)
			}
		}
	}
	t.inputs[in] = routes
	return routes
}

// trace returns the route to an expression from an origin or from an input of its module, or nil.
func (t *tracer) trace(m *wiring.Module, expr *syntax.Expr) *Route {
	t.depth++
	defer func() { t.depth-- }()
	if t.depth > syntax.MaxNesting {
		return nil
	}
	expr = eval.Inner(expr)
	if choice, ok := expr.Node().(*hclsyntax.ConditionalExpr); ok {
		return t.traceConditional(m, expr, choice)
	}
	if origin := contentOrigin(m, expr); origin != nil {
		return &Route{Origin: origin}
	}
	if name, arguments := eval.Call(expr); name != "" {
		return t.traceCall(m, expr, name, arguments)
	}
	steps := eval.Steps(expr)
	if len(steps) < 2 {
		return nil
	}
	_, isSplat := expr.Node().(*hclsyntax.SplatExpr)
	return t.traceReference(m, steps).then(&Route{mayBeNoString: isSplat})
}

// traceConditional follows the result that a known condition picks. An unknown condition is followed only if it
// chooses between user data and null, "" or a variable: any other may be how a caller says which encoding it wants.
func (t *tracer) traceConditional(m *wiring.Module, expr *syntax.Expr, choice *hclsyntax.ConditionalExpr) *Route {
	yes, no := expr.Part(choice.TrueResult), expr.Part(choice.FalseResult)
	isTrue, known := m.Scope().Bool(expr.Part(choice.Condition))
	if known && !isTrue || !known && (isEmpty(yes) || isInput(yes)) {
		yes, no = no, yes
	}
	if !known && isInput(no) {
		return t.traceFallback(m, yes)
	}
	if !known && !isEmpty(no) {
		return nil
	}
	if route := t.trace(m, yes); route != nil && (known || route.variable == "" && !route.overridable) {
		return route.then(&Route{mayBeNoString: true})
	}
	return nil
}

// traceFallback follows the value that serves when a variable gives no user data.
func (t *tracer) traceFallback(m *wiring.Module, expr *syntax.Expr) *Route {
	if route := t.trace(m, expr); route != nil && route.variable == "" {
		return route.then(&Route{mayBeNoString: true, overridable: true})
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
		conversion := Conversion{Function(name), m, call, arguments[0]}
		return t.trace(m, arguments[0]).then(&Route{Conversions: []Conversion{conversion}})
	case "sensitive", "nonsensitive", "tostring", "trimspace", "chomp":
		return t.trace(m, arguments[0])
	case "try":
		route := t.trace(m, arguments[0])
		decodesHere := func(c Conversion) bool { return c.Function == Decode && call.Range.Contains(c.Call.Range) }
		if route != nil && slices.ContainsFunc(route.Conversions, decodesHere) {
			return nil // try(base64decode(x), x) takes either encoding
		}
		return route.then(&Route{mayBeNoString: true})
	case "coalesce":
		if len(arguments) == 2 && isInput(arguments[0]) {
			if route := t.traceFallback(m, arguments[1]); route != nil {
				return route
			}
		}
		fallthrough
	case "one", "element":
		return t.trace(m, arguments[0]).then(&Route{mayBeNoString: true})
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
			return t.traceKeys(m, &local.Value, rest)
		}
	case "module":
		return t.traceOutput(m, name, rest)
	default:
		if root == "data" && len(rest) > 0 {
			root, name, rest = "data."+name, rest[0], rest[1:]
		}
		if origin := t.renderedBy(m, root, name); origin != nil && slices.Contains(rest, "rendered") {
			return &Route{Origin: origin}
		}
	}
	return nil
}

// renderedBy returns the origin for a config or a template_file, or nil.
func (t *tracer) renderedBy(m *wiring.Module, blockType, name string) *Origin {
	if blockType == "data.template_file" {
		return templateOrigin(m, name)
	}
	for _, c := range t.configs {
		if c.Module == m && c.Address() == blockType+"."+name {
			return c.origin()
		}
	}
	return nil
}

// traceKeys follows the part of a local that the keys pick.
func (t *tracer) traceKeys(m *wiring.Module, value *syntax.Expr, keys []string) *Route {
	if onlyIndexes(keys) {
		return t.traceOnce(m, value)
	}
	items, _ := value.Items()
	for _, item := range items {
		if key, constant := eval.Key(item); constant && key == keys[0] {
			return t.traceKeys(m, item.Value, keys[1:])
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
	if len(rest) > 0 && eval.CountOrForEach(call.Block) != nil {
		rest = rest[1:]
	}
	if len(rest) == 0 || !onlyIndexes(rest[1:]) || call.To.Outputs[rest[0]] == nil {
		return nil
	}
	route := t.traceArgument(call.To, call.To.Outputs[rest[0]].Attribute("value"))
	if route == nil || route.variable == "" {
		return route
	}
	return t.traceArgument(m, call.Block.Attribute(route.variable)).then(route)
}

func (t *tracer) traceArgument(m *wiring.Module, argument *syntax.Attribute) *Route {
	if argument == nil {
		return nil
	}
	return t.traceOnce(m, &argument.Value)
}

// traceOnce traces the value of a local, an output or a call's argument, and remembers the result.
func (t *tracer) traceOnce(m *wiring.Module, value *syntax.Expr) *Route {
	key := definition{m, value.Range}
	if _, seen := t.traced[key]; !seen {
		t.traced[key] = nil // the result for a value that refers to itself
		t.traced[key] = t.trace(m, value)
	}
	return t.traced[key]
}
