package rename

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// unparsedFiles finds the files that may declare the old provider, or imply it in a module that does not.
func (s Source) unparsedFiles(modules []*wiring.Module) (causes []error) {
	old, _ := addrs.ParseProvider(s.Old, addrs.Terraform)
	for _, m := range modules {
		mayImply := old.Namespace == addrs.HashiCorp && m.Entry(old.Type) == nil
		for _, file := range m.Files {
			if file.MayHide(old.Type) && (mayImply || file.MayHide("required_providers")) {
				causes = append(causes, unparsed(file))
			}
		}
	}
	return causes
}

// unseenUserIn looks in a root for a module that may go on needing the old provider, and would lose its settings.
// It takes the oldNames of each module.
func (s Source) unseenUserIn(root *wiring.Root, oldNames map[*wiring.Module][]*wiring.LocalName) error {
	var names []*wiring.LocalName // each spelling once
	for _, m := range root.Modules {
		for _, n := range oldNames[m] {
			if !slices.ContainsFunc(names, func(other *wiring.LocalName) bool { return other.Name == n.Name && other.Provider == n.Provider }) {
				names = append(names, n)
			}
		}
	}
	for _, m := range root.Modules {
		for _, old := range names {
			if n := m.LocalName(old.Name); n != nil && !n.Provider.Known() && !onlyLinkedTo(m) {
				return unknownSource(n)
			}
		}
		if m == root.RootModule && root.Unit != nil && root.Unit.Partial {
			return incomplete(m)
		}
		for _, call := range m.Calls {
			if call.To == nil && call.Link.Dir == "" && s.mayGive(root, call, names) {
				return fmt.Errorf("the module %q at %s gets its configuration, and is not downloaded; tfwire fetch gets it",
					call.Name, position(call.Block.Header))
			}
		}
	}
	return nil
}

func unknownSource(n *wiring.LocalName) error {
	return fmt.Errorf("the source of %s at %s cannot be known from the files", n.Name, position(n.Range()))
}

// mayGive reports whether a call passes the old provider, or lets its module inherit a block of it that has settings.
func (s Source) mayGive(root *wiring.Root, call *wiring.Call, names []*wiring.LocalName) bool {
	isOld := func(p *wiring.PassedProvider) bool { return p.Parent != nil && s.isOld(p.Parent.Provider) }
	hasSettings := func(b wiring.Binding) bool {
		return b.ProviderConfig != nil && b.ProviderConfig.HasArguments() && (b.Root == nil || b.Root == root)
	}
	return slices.ContainsFunc(call.PassedProviders, isOld) || slices.ContainsFunc(names, func(n *wiring.LocalName) bool {
		return slices.ContainsFunc(call.From.Resolve(n.Key("")), hasSettings)
	})
}
