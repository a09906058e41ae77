package wiring

import (
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// NotStatic returns the first thing that an argument needs and that OpenTofu cannot know as it loads the tree,
// following locals and what callers give for variables. It is nil if there is none.
func (m *Module) NotStatic(argument *syntax.Attribute) *Dependency {
	return m.notStatic(argument, map[*syntax.Attribute]bool{nil: true})
}

func (m *Module) notStatic(argument *syntax.Attribute, seen map[*syntax.Attribute]bool) *Dependency {
	if seen[argument] {
		return nil
	}
	seen[argument] = true
	for _, function := range configs.ProviderFunctionCalls(&argument.Value) {
		return &Dependency{Needs: "a provider function", Range: function.Range}
	}
	for _, mention := range configs.References(argument) {
		var found *Dependency
		switch mention.Root {
		case "path", "terraform", "tofu":
		case "local":
			found = m.notStatic(m.Locals[mention.Name], seen)
		case "var":
			for _, call := range m.Callers {
				if found == nil {
					found = call.From.notStatic(call.Block.Attribute(mention.Name), seen)
				}
			}
		default:
			found = &Dependency{Needs: mention.Address(), Range: mention.Range}
		}
		if found != nil {
			return found
		}
	}
	return nil
}
