package place

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An origin is where a value may come from, unchanged: an attribute of a resource, or a variable of the module at hand.
type origin struct {
	Located
	attribute string
	// through is the call of the module at hand that leads down to the resource, or zero.
	through caller
	// variable is set if there is no resource.
	variable string
	path     selection
}

// A selection is the steps that are yet to be taken into a value, each after a slash. An empty step is any element.
type selection string

func (s selection) after(steps ...string) selection {
	for _, step := range slices.Backward(steps) {
		s = selection("/"+strings.ReplaceAll(step, "/", " ")) + s
	}
	return s
}

// cut returns the first step and the rest. With no step left, it is any element, since an argument may take a list.
func (s selection) cut() (string, selection) {
	first, rest, found := strings.Cut(strings.TrimPrefix(string(s), "/"), "/")
	if !found {
		return first, ""
	}
	return first, selection("/" + rest)
}

// A tracer finds the origins of the expressions in one block of one instance.
type tracer struct {
	in    *Instance
	block *syntax.Block
	// bound holds the variables of the loops around the expression, and the element of a splat under "".
	bound map[string]func(selection) []origin
}

// A mention is an argument with the origins of its value.
type mention struct {
	at      text.Range
	origins []origin
}

// mentions returns the arguments of a resource that fit one of the paths.
func (l Located) mentions(paths []string) (found []mention) {
	t := tracer{in: l.in, block: l.Config.Block}
	for _, path := range paths {
		found = append(found, t.mentionsIn(t.block, strings.Split(path, "."))...)
	}
	return found
}

func (t tracer) mentionsIn(block *syntax.Block, path []string) (found []mention) {
	if block == nil || len(path) == 0 {
		return nil
	}
	for _, attribute := range block.Attributes {
		if catalog.Matches(path[0], attribute.Name) {
			found = append(found, mention{attribute.Range(), t.trace(&attribute.Value, selection("").after(path[1:]...))})
		}
	}
	for _, inner := range block.Blocks {
		if inner.Type == "dynamic" && catalog.Matches(path[0], inner.Label(0)) {
			found = append(found, t.inDynamic(inner).mentionsIn(inner.Block("content"), path[1:])...)
		} else if catalog.Matches(path[0], inner.Type) {
			found = append(found, t.mentionsIn(inner, path[1:])...)
		}
	}
	return found
}

func (t tracer) inDynamic(dynamic *syntax.Block) tracer {
	return t.with(iteratorOf(dynamic), func(path selection) []origin { return t.traceIterator(dynamic, path) })
}

// traceIterator follows each.value, or the value of a dynamic block's iterator, into the block's for_each.
func (t tracer) traceIterator(block *syntax.Block, path selection) []origin {
	field, rest := path.cut()
	if block == nil || block.Attribute("for_each") == nil {
		return nil
	}
	forEach := &block.Attribute("for_each").Value
	if field != "value" && !configs.CallsFunction(forEach, "toset") {
		return nil
	}
	t.block = nil
	return t.trace(forEach, rest.after(""))
}

func (t tracer) with(name string, origins func(selection) []origin) tracer {
	bound := map[string]func(selection) []origin{}
	maps.Copy(bound, t.bound)
	bound[name] = origins
	t.bound = bound
	return t
}

// trace returns the origins of a part of an expression's value. A value that is computed from others has none.
func (t tracer) trace(expr *syntax.Expr, path selection) (found []origin) {
	const deepest = 10
	if strings.Count(string(path), "/") > deepest || !t.in.tree.spendStep() {
		return nil
	}
	add := func(node hclsyntax.Expression, path selection) {
		found = union(found, t.trace(expr.Part(node), path))
	}
	first, rest := path.cut()
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return t.traceName(node.Traversal.RootName(), path.after(steps(node.Traversal[1:])...))
	case *hclsyntax.RelativeTraversalExpr:
		add(node.Source, path.after(steps(node.Traversal)...))
	case *hclsyntax.IndexExpr:
		add(node.Collection, path.after(t.key(expr.Part(node.Key))))
	case *hclsyntax.SplatExpr:
		element := func(path selection) []origin { return t.trace(expr.Part(node.Source), path.after("")) }
		return t.with("", element).trace(expr.Part(node.Each), path.inElement())
	case *hclsyntax.AnonSymbolExpr:
		return t.traceName("", path)
	case *hclsyntax.ForExpr:
		element := func(path selection) []origin { return t.trace(expr.Part(syntax.LoopCollection(node)), path.after("")) }
		return t.with(node.ValVar, element).trace(expr.Part(node.ValExpr), rest)
	case *hclsyntax.ConditionalExpr:
		condition := t.in.scope().operand(expr.Part(node.Condition)).spelling
		if condition != "false" {
			add(node.TrueResult, path)
		}
		if condition != "true" {
			add(node.FalseResult, path)
		}
	case *hclsyntax.TupleConsExpr:
		for _, element := range node.Exprs {
			add(element, path.inElement())
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			key, constant := eval.Key(syntax.Item{Key: expr.Part(item.KeyExpr)})
			if !constant || first == "" || catalog.Matches(first, key) {
				add(item.ValueExpr, rest)
			}
		}
	case *hclsyntax.TemplateExpr:
		if isQualifiedARN(node) {
			add(node.Parts[0], path)
		}
	case *hclsyntax.FunctionCallExpr:
		return t.traceCall(expr, path)
	}
	return found
}

// inElement returns what is left to select in an element of a list. A nested block in JSON is a list without such a step.
func (s selection) inElement() selection {
	if first, rest := s.cut(); first == "" {
		return rest
	}
	return s
}

// key returns an index as a step: the key if it is a known word, and otherwise any element.
func (t tracer) key(index *syntax.Expr) string {
	key := t.in.scope().operand(index).spelling
	if !key.known() && !t.isIterator(index) {
		t.in.tree.lostTrack = true
	}
	if key.known() && strings.Trim(string(key), "0123456789") != "" {
		return string(key)
	}
	return ""
}

// isIterator reports whether an expression refers only to each, count or the variables of loops.
// Its value is then unknown for every caller alike.
func (t tracer) isIterator(expr *syntax.Expr) bool {
	names := expr.Node().Variables()
	return len(names) > 0 && !slices.ContainsFunc(names, func(name hcl.Traversal) bool {
		return name.RootName() != "each" && name.RootName() != "count" && t.bound[name.RootName()] == nil
	})
}

// isQualifiedARN reports whether a template only adds to a value after a colon, as "${group.arn}:*" does.
func isQualifiedARN(template *hclsyntax.TemplateExpr) bool {
	if len(template.Parts) < 2 {
		return false
	}
	literal, isLiteral := template.Parts[1].(*hclsyntax.LiteralValueExpr)
	if !isLiteral {
		return false
	}
	next, _ := eval.AsString(literal.Val)
	return strings.HasPrefix(next, ":")
}

// traceCall sees through the functions that select from their arguments or regroup them.
func (t tracer) traceCall(call *syntax.Expr, path selection) (found []origin) {
	switch name, arguments := eval.Call(call); name {
	case "try", "coalesce", "coalescelist", "concat", "merge", "flatten", "compact", "distinct", "sort", "slice", "values",
		"toset", "tolist", "tomap", "tostring", "sensitive", "nonsensitive":
		for _, argument := range arguments {
			found = union(found, t.trace(argument, path))
		}
	case "one", "element":
		return t.trace(arguments[0], path.after(""))
	case "lookup":
		if len(arguments) > 1 {
			found = union(t.trace(arguments[0], path.after(t.key(arguments[1]))), t.trace(arguments[len(arguments)-1], path))
		}
	case "join":
		// join("", a[*].id) is the old way to write one(a[*].id).
		if _, isSplat := arguments[len(arguments)-1].Node().(*hclsyntax.SplatExpr); isSplat {
			return t.trace(arguments[len(arguments)-1], path)
		}
	}
	return found
}

func (t tracer) traceName(root string, path selection) []origin {
	if bound := t.bound[root]; bound != nil {
		return bound(path)
	}
	name, rest := path.cut()
	switch root {
	case "each":
		return t.traceIterator(t.block, path)
	case "var":
		return []origin{{variable: name, path: rest}}
	case "local":
		return t.in.traceArgument(nil, t.in.Module.Locals[name], rest)
	case "module":
		return t.in.traceOutput(t.in.Module.Call(name), rest)
	case "data":
		dataName, attributes := rest.cut()
		return t.in.traceResource(t.in.resource("data."+name+"."+dataName), attributes)
	}
	return t.in.traceResource(t.in.resource(root+"."+name), rest)
}

// A traceKey names one part of the value of one argument or local.
type traceKey struct {
	in       *Instance
	argument *syntax.Attribute
	path     selection
}

// traceArgument traces an argument of a block, or a local, only once.
func (i *Instance) traceArgument(block *syntax.Block, argument *syntax.Attribute, path selection) []origin {
	key, traced := traceKey{i, argument, path}, i.tree.traced
	if _, done := traced[key]; !done && argument != nil {
		traced[key] = nil // what a value that refers to itself gets
		traced[key] = tracer{in: i, block: block}.trace(&argument.Value, path)
	}
	return traced[key]
}

// traceResource returns an attribute of a resource. One that repeats an argument has the origins of that too.
func (i *Instance) traceResource(r *wiring.Resource, path selection) []origin {
	if r == nil {
		return nil
	}
	block := r.Config.Block
	if eval.CountOrForEach(block) != nil {
		_, path = path.cut()
	}
	attribute := strings.Trim(string(path), "/")
	if attribute == "" || strings.Contains(attribute, "/") {
		return nil
	}
	return union([]origin{{Located: Located{r, i}, attribute: attribute}}, i.traceArgument(block, block.Attribute(attribute), ""))
}

// traceOutput follows an output into the child, and any variable that it comes from back out to the call.
func (i *Instance) traceOutput(call *wiring.Call, path selection) (found []origin) {
	if call == nil || call.To == nil {
		return nil
	}
	if eval.CountOrForEach(call.Block) != nil {
		_, path = path.cut()
	}
	name, rest := path.inElement().cut()
	output := call.To.Outputs[name]
	if output == nil {
		return nil
	}
	for _, o := range i.Child(call).traceArgument(nil, output.Attribute("value"), rest) {
		if o.variable != "" {
			found = union(found, i.traceArgument(call.Block, call.Block.Attribute(o.variable), o.path))
		} else {
			o.through = caller{i, call}
			found = union(found, []origin{o})
		}
	}
	return found
}

// spendStep bounds the tracing in one tree, since loops within loops can repeat it without end.
func (t *tree) spendStep() bool {
	const mostSteps = 1 << 20
	t.steps++
	t.lostTrack = t.lostTrack || t.steps >= mostSteps
	return t.steps < mostSteps
}

func union(all, more []origin) []origin {
	all = slices.Clip(all)
	for _, o := range more {
		if !slices.ContainsFunc(all, func(other origin) bool { other.through = o.through; return other == o }) {
			all = append(all, o)
		}
	}
	return all
}

// steps returns the names along a traversal, with "" for a number.
func steps(traversal hcl.Traversal) []string {
	names := make([]string, len(traversal))
	for i := range traversal {
		names[i] = eval.Step(traversal, i)
	}
	return names
}
