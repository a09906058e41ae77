package wiring

import (
	"iter"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A Resource is a block that a provider configuration serves: a resource, a data source, or an import whose target has no block.
type Resource struct {
	Module *Module
	// Config is nil for an import.
	Config *configs.Resource
	Import *configs.Import
	// ProviderRef is nil when the type's prefix decides.
	ProviderRef *configs.ProviderConfigRef
	// LocalName is nil, and ProviderKey unknown, when the reference cannot be read.
	LocalName   *LocalName
	ProviderKey addrs.ProviderConfigKey
	// Range is the reference, or else the type.
	Range text.Range
}

// Address returns the name by which the module refers to the resource.
func (r *Resource) Address() string {
	if r.Config == nil {
		return r.Import.Type + "." + r.Import.Name
	}
	return r.Config.Address()
}

func (m *Module) addResource(r *Resource, resourceType string) {
	r.Module = m
	m.Resources = append(m.Resources, r)
	local := addrs.LocalProviderConfig{Name: configs.ImpliedLocalName(resourceType)}
	if r.ProviderRef != nil {
		local, r.Range = r.ProviderRef.LocalProviderConfig, r.ProviderRef.Range()
	}
	if r.ProviderRef == nil || m.NamesProviderConfig(r.ProviderRef) {
		r.LocalName = m.use(local.Name, Use{Kind: ByResource, Range: r.Range, Resource: r})
		r.ProviderKey = r.LocalName.Key(local.Alias)
	}
}

func (m *Module) addImport(i *configs.Import) {
	switch {
	case len(i.Modules) == 0 && m.Has(targetOf(i)) == No:
		m.addResource(&Resource{Import: i, ProviderRef: i.Provider, Range: i.To.Value.Range}, i.Type)
	case m.Engine != addrs.OpenTofu: // only OpenTofu installs a provider for an import whose target has a block
	case i.Provider == nil:
		m.use(configs.ImpliedLocalName(i.Type), Use{Kind: ByImport, Range: i.To.Value.Range})
	case m.NamesProviderConfig(i.Provider):
		m.use(i.Provider.Name, Use{Kind: ByImport, Range: i.Provider.Range()})
	}
}

// A ResourceBinding is a resource, the calls by which a root reaches it, and the configuration that serves it there.
type ResourceBinding struct {
	Resource *Resource
	// Calls leads from the root module to the resource's module.
	Calls []*Call
	Binding
}

// Address returns the resource's address in its root, without instance keys.
func (b ResourceBinding) Address() string {
	var address strings.Builder
	for _, call := range b.Calls {
		address.WriteString("module." + call.Name + ".")
	}
	return address.String() + b.Resource.Address()
}

// ResourceBindings yields every resource of the root with its configuration, once for each path of calls that leads to it.
// The paths can far outnumber the modules. To learn only whether anything has changed, use a Comparison.
func (r *Root) ResourceBindings() iter.Seq[ResourceBinding] {
	return func(yield func(ResourceBinding) bool) { r.yieldBindings(r.RootModule, nil, yield) }
}

func (r *Root) yieldBindings(m *Module, calls []*Call, yield func(ResourceBinding) bool) bool {
	for _, resource := range m.Resources {
		if !yield(ResourceBinding{resource, calls, r.bindingThrough(calls, resource.ProviderKey)}) {
			return false
		}
	}
	for _, call := range m.Calls {
		if call.To != nil && !r.yieldBindings(call.To, append(slices.Clip(calls), call), yield) {
			return false
		}
	}
	return true
}

func (r *Root) bindingThrough(calls []*Call, key addrs.ProviderConfigKey) Binding {
	for _, call := range slices.Backward(calls) {
		step := call.Step(key)
		if !step.Continues {
			return step.End
		}
		key = step.Key
	}
	return r.Binding(key)
}
