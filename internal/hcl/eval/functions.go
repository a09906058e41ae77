package eval

import (
	"encoding/base64"
	"path"
	"regexp"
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
	"lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
	"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc,
	"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"yamldecode": yaml.YAMLDecodeFunc, "yamlencode": yaml.YAMLEncodeFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),

	"basename":     onString(path.Base),
	"dirname":      onString(path.Dir),
	"base64encode": onString(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }),
	"coalesce":     untyped(coalesce),
	"length":       untyped(length),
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
		return s.doubling(tryfunc.TryFunc)
	case "can":
		return s.doubling(tryfunc.CanFunc)
	case "file":
		return untyped(s.file)
	case "templatefile":
		return untyped(s.templateFile)
	}
	return untyped(func([]cty.Value) cty.Value { return cty.DynamicVal })
}

// doubling pays for try() and can(), which evaluate their arguments twice at each level of nesting.
func (s *Scope) doubling(f function.Function) function.Function {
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

// metered pays for a call before it runs. It also accepts any argument as unknown.
func (s *Scope) metered(name string, f function.Function) function.Function {
	return function.New(&function.Spec{
		VarParam: &anyArgument, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !s.budget.spend(callCost(name, args)) {
				return cty.DynamicVal, nil
			}
			converted, err := convertArguments(f, args)
			if err != nil {
				return cty.NilVal, err
			}
			result, err := f.Call(converted)
			if err == nil && !s.budget.admit(result) {
				result = cty.DynamicVal
			}
			return result, err
		},
	})
}

func convertArguments(f function.Function, args []cty.Value) ([]cty.Value, error) {
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		parameter := f.VarParam()
		if parameters := f.Params(); i < len(parameters) {
			parameter = &parameters[i]
		}
		converted[i] = arg
		if parameter != nil {
			var err error
			if converted[i], err = convert.Convert(arg, parameter.Type); err != nil {
				return nil, err
			}
		}
	}
	return converted, nil
}

var anyArgument = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}

// untyped makes a function of any arguments. A panic in it is an error of the call.
func untyped(impl func(args []cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &anyArgument, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args), nil },
	})
}

func onString(impl func(string) string) function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		if word, ok := asString(args[0]); ok {
			return cty.StringVal(impl(word))
		}
		return cty.DynamicVal
	})
}

func onStrings(holds func(string, string) bool) function.Function {
	return untyped(func(args []cty.Value) cty.Value {
		subject, subjectKnown := asString(args[0])
		if part, partKnown := asString(args[1]); subjectKnown && partKnown {
			return cty.BoolVal(holds(subject, part))
		}
		return cty.DynamicVal
	})
}

func asString(value cty.Value) (string, bool) {
	converted, err := convert.Convert(value, cty.String)
	if err != nil || !converted.IsKnown() || converted.IsNull() {
		return "", false
	}
	return converted.AsString(), true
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

func replace(args []cty.Value) cty.Value {
	subject, subjectKnown := asString(args[0])
	old, oldKnown := asString(args[1])
	with, withKnown := asString(args[2])
	switch {
	case !subjectKnown || !oldKnown || !withKnown:
		return cty.DynamicVal
	case len(old) > 1 && strings.HasPrefix(old, "/") && strings.HasSuffix(old, "/"):
		return cty.StringVal(regexp.MustCompile(old[1:len(old)-1]).ReplaceAllString(subject, with))
	default:
		return cty.StringVal(strings.ReplaceAll(subject, old, with))
	}
}
