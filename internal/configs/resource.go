package configs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A ResourceMode is the type of a block that a provider serves.
type ResourceMode string

// The modes.
const (
	Managed   ResourceMode = "resource"
	Data      ResourceMode = "data"
	Ephemeral ResourceMode = "ephemeral"
	Action    ResourceMode = "action"
)

// A Resource is a block that a provider serves.
type Resource struct {
	Mode       ResourceMode
	Type, Name string
	// Block has the arguments of override files merged in.
	Block *syntax.Block
	// Provider is nil when the type's prefix decides.
	Provider *ProviderConfigRef
}

// Address returns the name by which expressions refer to the resource.
func (r *Resource) Address() string {
	if r.Mode == Managed {
		return r.Type + "." + r.Name
	}
	return string(r.Mode) + "." + r.Type + "." + r.Name
}

// ImpliedLocalName returns the local name that a resource type implies.
func ImpliedLocalName(resourceType string) string {
	prefix, _, _ := strings.Cut(resourceType, "_")
	return prefix
}

func (m *Module) addResource(block *syntax.Block, override bool) {
	mode := ResourceMode(block.Type)
	if len(block.Labels) != 2 || mode == Action && !m.Engine.Has(addrs.ActionBlocks) {
		return
	}
	r := &Resource{Mode: mode, Type: block.Label(0), Name: block.Label(1), Block: block, Provider: m.providerArgument(block)}
	if !override {
		m.ResourceBlocks = append(m.ResourceBlocks, r)
		return
	}
	base := m.ResourceBlock(mode, r.Type, r.Name)
	if base == nil || mode == Ephemeral && m.Engine == addrs.Terraform {
		return
	}
	base.Block = m.merge(base.Block, block)
	if r.Provider != nil {
		if base.Provider != nil {
			base.Provider.Replaced = true
		}
		base.Provider = r.Provider
	}
}

func (m *Module) providerArgument(block *syntax.Block) *ProviderConfigRef {
	if argument := block.Attribute("provider"); argument != nil {
		return m.addProviderConfigRef(&argument.Value, ProviderArgument, block)
	}
	return nil
}

// ResourceBlock returns the block of that mode, type and name, or nil.
func (m *Module) ResourceBlock(mode ResourceMode, resourceType, name string) *Resource {
	i := slices.IndexFunc(m.ResourceBlocks, func(r *Resource) bool { return r.Name == name && r.Type == resourceType && r.Mode == mode })
	if i < 0 {
		return nil
	}
	return m.ResourceBlocks[i]
}

// An Import is an import block.
type Import struct {
	Block *syntax.Block
	To    *syntax.Attribute
	// Modules names the calls that lead to the target. Type and Name are the target's.
	Modules    []string
	Type, Name string
	Provider   *ProviderConfigRef
}

// Target returns the to argument as it is written.
func (i *Import) Target() string { return i.To.Value.Range.Text() }

func (m *Module) addImport(block *syntax.Block) {
	i := &Import{Block: block, To: block.Attribute("to"), Provider: m.providerArgument(block)}
	if i.To == nil {
		return
	}
	names := pathNames(i.To.Value.Code().Node())
	for len(names) > 2 && names[0] == "module" {
		i.Modules, names = append(i.Modules, names[1]), names[2:]
	}
	if len(names) == 2 && names[0] != "module" {
		i.Type, i.Name = names[0], names[1]
		m.Imports = append(m.Imports, i)
	}
}

// pathNames returns the names along an address, without its keys.
func pathNames(node hclsyntax.Expression) []string {
	var names []string
	var steps hcl.Traversal
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		names, steps = []string{node.Traversal.RootName()}, node.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		names, steps = pathNames(node.Source), node.Traversal
	case *hclsyntax.IndexExpr:
		names = pathNames(node.Collection)
	}
	for _, step := range steps {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	return names
}
