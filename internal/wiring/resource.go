package wiring

import (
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
