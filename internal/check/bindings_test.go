package check_test

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A boundResource is a resource at the end of one path of calls, and the configuration that serves it there.
type boundResource struct {
	wiring.Binding
	// address has no instance keys.
	address string
	inChild bool
}

// boundResources follows every path of calls, which tfwire avoids. So it is a second opinion on what serves a resource.
func boundResources(root *wiring.Root) (all []boundResource) {
	var visit func(m *wiring.Module, prefix string, calls []*wiring.Call)
	visit = func(m *wiring.Module, prefix string, calls []*wiring.Call) {
		for _, r := range m.Resources {
			all = append(all, boundResource{bindingThrough(root, calls, r.ProviderKey), prefix + r.Address(), len(calls) > 0})
		}
		for _, call := range m.Calls {
			if call.To != nil {
				visit(call.To, prefix+"module."+call.Name+".", append(slices.Clip(calls), call))
			}
		}
	}
	visit(root.RootModule, "", nil)
	return all
}

func bindingThrough(root *wiring.Root, calls []*wiring.Call, key addrs.ProviderConfigKey) wiring.Binding {
	for _, call := range slices.Backward(calls) {
		step := call.Step(key)
		if !step.Continues {
			return step.End
		}
		key = step.Key
	}
	return root.Binding(key)
}
