package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// unstartedProviders returns the default configurations that a root passes to a module for the sake of a provider function,
// and that OpenTofu never starts: it starts one that has no provider block only for a resource.
func (r *Root) unstartedProviders() (found []UndefinedConfig) {
	if r.Engine() != addrs.OpenTofu {
		return nil
	}
	for _, m := range r.Modules {
		for _, call := range m.ProviderFunctionCalls {
			if call.Malformed || call.Guarded || !m.validateChecks(call) {
				continue
			}
			for _, b := range m.Resolve(m.LocalName(call.Name).Key(call.Alias)) {
				passed := passedAtEveryCall(b.Path)
				if b.Kind != Implicit || b.Root != r || passed == nil || passed.Status != PassedOK || r.mayUseImplicit(b.Key) {
					continue
				}
				found = append(found, UndefinedConfig{
					LocalProviderConfig: passed.InParent.LocalProviderConfig, Cause: NotStarted, Module: r.RootModule,
					Refs: []*configs.ProviderConfigRef{passed.InParent}, Roots: []*Root{r}, Function: call.Range,
				})
			}
		}
	}
	return found
}

// passedAtEveryCall returns the item of the topmost call of a path, or nil if some call lets its child inherit.
func passedAtEveryCall(path *Hop) (passed *PassedProvider) {
	for hop := path; hop != nil; hop = hop.Next {
		if hop.Passed == nil {
			return nil
		}
		passed = hop.Passed
	}
	return passed
}

// mayUseImplicit reports whether any resource may get the root's empty default configuration of a provider.
func (r *Root) mayUseImplicit(key addrs.ProviderConfigKey) bool {
	isIt := func(b Binding) bool { return b.Kind == Unseen || b.Root == r && b.Key == key }
	for resource := range each(r.Modules, func(m *Module) []*Resource { return m.Resources }) {
		if resource.ProviderKey.Provider == key.Provider && slices.ContainsFunc(resource.Module.Resolve(resource.ProviderKey), isIt) {
			return true
		}
	}
	return !r.Complete()
}
