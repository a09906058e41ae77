package place

import (
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// inputsOf returns the variables of a module that a place in it, or below it, may depend on.
func (e *Evaluator) inputsOf(m *wiring.Module) []string {
	if inputs, done := e.inputs[m]; done {
		return inputs
	}
	pending := e.deciding(m)
	variables, seen := map[string]bool{}, map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, traversal := range pending[0].Node().Variables() {
			root, name := traversal.RootName(), eval.Step(traversal, 1)
			address := root + "." + name
			if root == "data" {
				address += "." + eval.Step(traversal, 2)
			}
			if seen[address] {
				continue
			}
			seen[address] = true
			switch {
			case root == "var":
				variables[name] = true
			case root == "local" && m.Locals[name] != nil:
				pending = append(pending, &m.Locals[name].Value)
			case root == "data":
				if data := m.ResourceBlock(configs.Data, name, eval.Step(traversal, 2)); data != nil {
					pending = appendValues(pending, data.Block)
				}
			}
		}
	}
	e.inputs[m] = slices.Sorted(maps.Keys(variables))
	return e.inputs[m]
}

// deciding returns the expressions of a module that places are read from.
func (e *Evaluator) deciding(m *wiring.Module) (found []*syntax.Expr) {
	add := func(block *syntax.Block, name string) {
		if attribute := block.Attribute(name); attribute != nil {
			found = append(found, &attribute.Value)
		}
	}
	for _, c := range m.ProviderConfigs {
		found = appendValues(found, c.Block)
	}
	for _, ref := range m.ProviderConfigRefs {
		if ref.InstanceKey != nil {
			found = append(found, ref.InstanceKey)
		}
	}
	for _, n := range m.LocalNames {
		for _, argument := range catalog.PlaceArguments(n.Provider) {
			for _, use := range n.Uses {
				if argument.Overridable && use.Resource != nil && use.Resource.Config != nil {
					add(use.Resource.Config.Block, argument.Path[0])
				}
			}
		}
	}
	for _, call := range m.Calls {
		if call.To != nil {
			for _, name := range e.inputsOf(call.To) {
				add(call.Block, name)
			}
		}
	}
	return found
}

func appendValues(values []*syntax.Expr, block *syntax.Block) []*syntax.Expr {
	for attribute := range block.AllAttributes() {
		values = append(values, &attribute.Value)
	}
	return values
}
