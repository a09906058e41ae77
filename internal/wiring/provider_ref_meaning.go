package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// Call returns the module call that holds the reference, or nil.
func (r Ref) Call() *Call {
	if r.Block == nil || r.Block.Type != "module" {
		return nil
	}
	return r.Module.Call(r.Block.Label(0))
}

// VariesByInstance reports whether a computed reference is meant to differ between the instances of a call:
// it uses each or count, or a variable of the for expression that makes the instances.
func (r Ref) VariesByInstance() bool {
	call := r.Call()
	varies := func(name string) bool { return name == "each" || name == "count" || call.IsLoopVariable(name) }
	return call != nil && eval.CountOrForEach(call.Block) != nil && slices.ContainsFunc(configs.RootNames(r.ProviderConfigRef), varies)
}

// IsLoopVariable reports whether a name in the call's arguments can only be meant as a variable
// of the for expression in its for_each.
func (c *Call) IsLoopVariable(name string) bool {
	loop := eval.LoopOf(c.Block)
	if loop == nil || name == "" || name != loop.KeyVariable && name != loop.ValueVariable {
		return false
	}
	return name != "each" && !slices.Contains(alwaysInScope, name) && c.From.Has(ResourceOfType(name)) != Yes
}

// MeantConfig returns the configuration that a computed reference would name if the engine evaluated it.
func (r Ref) MeantConfig() (addrs.LocalProviderConfig, bool) {
	m := r.Module
	local, known := configs.MeantProviderConfig(r.ProviderConfigRef, m.Scope(), m.InScope())
	return local, known && m.hasSingle(local) && !r.IsChildName() && r.Block.Type != "run"
}

// MeantLocalName returns the local name that a computed reference is most likely about, or "".
func (r Ref) MeantLocalName() string {
	for _, name := range append([]string{configs.LeadingName(r.ProviderConfigRef)}, configs.RootNames(r.ProviderConfigRef)...) {
		if name != "local" && r.Module.LocalName(name) != nil {
			return name
		}
	}
	if call := r.Call(); call != nil {
		for _, passed := range call.PassedProviders {
			if passed.InParent == r.ProviderConfigRef && passed.InChild.Readable() {
				return passed.InChild.Name
			}
		}
	}
	return configs.ImpliedLocalName(r.Holder().ResourceType)
}

// alwaysInScope holds the names that an expression may start with in any block.
var alwaysInScope = []string{"var", "local", "data", "ephemeral", "module", "path", "terraform", "tofu", "run"}

// NameOutOfScope returns a name in a computed reference that would mean nothing there even in an ordinary argument, or "".
func (r Ref) NameOutOfScope() string {
	if r.Block == nil || r.IsMalformed() {
		return ""
	}
	for _, name := range configs.RootNames(r.ProviderConfigRef) {
		switch {
		case name == "each" && r.Block.Attribute("for_each") != nil, name == "count" && r.Block.Attribute("count") != nil:
		case name == "each", name == "count":
			return name
		case slices.Contains(alwaysInScope, name), r.Module.LocalName(name) != nil, name == configs.LeadingName(r.ProviderConfigRef):
		case r.Module.Has(ResourceOfType(name)) == No:
			return name
		}
	}
	return ""
}

// A Holder describes the block that holds a reference, for examples that are written in the user's own terms.
type Holder struct {
	// Type is "resource", "data", "module", "import", "run" and so on.
	Type string
	// ResourceType is "" unless the block has two labels.
	ResourceType, Name string
	// ForEach is the code of its for_each, or "".
	ForEach  string
	HasCount bool
	// First is its first instance, or nil if the files do not show that.
	First *eval.Instance
}

// Repeated reports whether the block has instances that could each want a configuration of their own.
func (h Holder) Repeated() bool { return (h.ForEach != "" || h.HasCount) && h.Type != "import" }

// Holder describes the block that holds the reference. It is the zero Holder for an item of configuration_aliases.
func (r Ref) Holder() Holder { return r.Module.HolderOf(r.Block) }

// HolderOf describes a block of the module, which may be nil.
func (m *Module) HolderOf(block *syntax.Block) Holder {
	if block == nil {
		return Holder{}
	}
	h := Holder{Type: block.Type, Name: block.Label(0), HasCount: block.Attribute("count") != nil}
	if len(block.Labels) == 2 {
		h.ResourceType, h.Name = block.Label(0), block.Label(1)
	}
	if forEach := block.Attribute("for_each"); forEach != nil {
		h.ForEach = configs.NativeExcerpt(&forEach.Value)
	}
	if h.ForEach != "" || h.HasCount {
		if instances, _ := eval.Instances(m.Scope(), block); len(instances) > 0 {
			h.First = &instances[0]
		}
	}
	return h
}

// RepeatedHolder returns the first block with for_each or count that refers to a local name.
func (m *Module) RepeatedHolder(name string) (Holder, bool) {
	for _, r := range m.ProviderConfigRefs {
		if r.Name != name && (r.Readable() || configs.LeadingName(r) != name) {
			continue
		}
		if h := m.HolderOf(r.Block); h.Repeated() {
			return h, true
		}
	}
	return Holder{}, false
}
