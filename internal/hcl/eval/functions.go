package eval

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// pure holds the functions that depend on their arguments alone.
var pure = map[string]function.Function{
	"chomp": stdlib.ChompFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
	"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc,
	"formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc, "join": stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc,
	"lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
	"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc,
	"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"yamldecode": yaml.YAMLDecodeFunc, "yamlencode": yaml.YAMLEncodeFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
	"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),

	"basename":     onString(path.Base),
	"dirname":      onString(path.Dir),
	"base64encode": onString(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }),
	"coalesce":     untyped(coalesce),
	"length":       untyped(length),
	"lookup":       NewFunction(lookup),
	"replace":      untyped(replace),
	"startswith":   onStrings(strings.HasPrefix),
	"endswith":     onStrings(strings.HasSuffix),
	"strcontains":  onStrings(strings.Contains),
}

// provideFunctions defines the functions that an expression calls. One that tfwire lacks gives an
// unknown value, not an error, which try() would take for a reason to use its fallback.
func (s *Scope) provideFunctions(root hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if _, defined := s.base.Functions[call.Name]; !defined {
				s.base.Functions[call.Name] = s.function(call.Name)
			}
		}
		return nil
	})
}

func (s *Scope) function(name string) function.Function {
	if own, ok := s.env.Functions[name]; ok {
		return own
	}
	if f, ok := pure[name]; ok {
		return s.metered(name, f)
	}
	switch name {
	case "try":
		return s.meteredTry(tryfunc.TryFunc)
	case "can":
		return s.meteredTry(tryfunc.CanFunc)
	case "file":
		return untyped(s.file)
	case "templatefile":
		return untyped(s.templateFile)
	}
	return untyped(func([]cty.Value) cty.Value { return cty.DynamicVal })
}

// meteredTry charges for try() and can(), which evaluate their arguments twice at each level of nesting.
func (s *Scope) meteredTry(f function.Function) function.Function {
	const callCost = 16 * nodeCost
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !s.budget.spend(callCost + s.budget.largest) {
				return cty.DynamicVal, nil
			}
			return f.Call(args)
		},
	})
}

// metered charges for a call before it runs, and gives an unknown value if the budget is spent.
func (s *Scope) metered(name string, f function.Function) function.Function {
	return NewFunction(func(args []cty.Value) (cty.Value, error) {
		if !s.budget.spend(callCost(name, args)) {
			return cty.DynamicVal, nil
		}
		converted, err := convertArguments(f, args)
		if err != nil {
			return cty.NilVal, err
		}
		result, err := f.Call(converted)
		if err == nil && !s.budget.payFor(result) {
			result = cty.DynamicVal
		}
		return result, err
	})
}

func convertArguments(f function.Function, args []cty.Value) (converted []cty.Value, err error) {
	converted, parameters := slices.Clone(args), f.Params()
	for i := 0; i < len(args) && err == nil; i++ {
		if i < len(parameters) {
			converted[i], err = convert.Convert(args[i], parameters[i].Type)
		} else if rest := f.VarParam(); rest != nil {
			converted[i], err = convert.Convert(args[i], rest.Type)
		}
	}
	return converted, err
}

// NewFunction makes a function that takes any arguments, even null or unknown ones. A panic is an error of the call.
func NewFunction(impl func(args []cty.Value) (cty.Value, error)) function.Function {
	anything := cty.DynamicPseudoType
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: anything, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(anything),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// untyped is NewFunction for a function that returns no error.
func untyped(impl func(args []cty.Value) cty.Value) function.Function {
	return NewFunction(func(args []cty.Value) (cty.Value, error) { return impl(args), nil })
}

func onString(impl func(string) string) function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		if word, ok := AsString(args[0]); ok {
			return cty.StringVal(impl(word))
		}
		return cty.DynamicVal
	})
}

func onStrings(test func(string, string) bool) function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		subject, subjectKnown := AsString(args[0])
		if part, partKnown := AsString(args[1]); subjectKnown && partKnown {
			return cty.BoolVal(test(subject, part))
		}
		return cty.DynamicVal
	})
}

func coalesce(args []cty.Value) cty.Value {
	for _, arg := range args {
		if !arg.IsKnown() || !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg
		}
	}
	return cty.DynamicVal
}

func length(args []cty.Value) cty.Value {
	switch value := args[0]; {
	case !value.IsKnown():
		return cty.UnknownVal(cty.Number)
	case value.Type() == cty.String:
		count, _ := stdlib.Strlen(value)
		return count
	default:
		return value.Length()
	}
}

// lookup takes a null default, or none, which the function in cty's library does not.
func lookup(args []cty.Value) (cty.Value, error) {
	key, known := AsString(args[1])
	switch collection := args[0]; {
	case !known || !collection.IsKnown():
		return cty.DynamicVal, nil
	case collection.Type().IsObjectType() && collection.Type().HasAttribute(key):
		return collection.GetAttr(key), nil
	case len(args) == 2 || args[2].IsNull():
		if element, diags := hcl.Index(collection, cty.StringVal(key), nil); !diags.HasErrors() {
			return element, nil
		} else if len(args) == 2 {
			return cty.NilVal, diags
		}
		return args[2], nil
	}
	return stdlib.LookupFunc.Call([]cty.Value{args[0], cty.StringVal(key), args[2]})
}

func replace(args []cty.Value) cty.Value {
	subject, subjectKnown := AsString(args[0])
	old, oldKnown := AsString(args[1])
	with, withKnown := AsString(args[2])
	switch {
	case !subjectKnown || !oldKnown || !withKnown:
		return cty.DynamicVal
	case len(old) > 1 && strings.HasPrefix(old, "/") && strings.HasSuffix(old, "/"):
		return cty.StringVal(regexp.MustCompile(old[1:len(old)-1]).ReplaceAllString(subject, with))
	default:
		return cty.StringVal(strings.ReplaceAll(subject, old, with))
	}
}
