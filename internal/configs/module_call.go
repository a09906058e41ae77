package configs

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A ModuleCall is a module block, or a run block of a test file.
type ModuleCall struct {
	Name string
	// Block has the arguments of override files merged in.
	Block *syntax.Block
	// Source is nil when absent.
	Source *StringArgument
	// Providers is the map in force, or nil.
	Providers *ProvidersMap
	// WrittenMaps holds every providers argument of the call, those that an override replaces too.
	WrittenMaps []*ProvidersMap
	// MetaArgument is count, for_each, depends_on or enabled, which forbid provider blocks below the call; or nil.
	MetaArgument *syntax.Attribute
}

// HasMalformedProviders reports whether the call tries to pass configurations in a form that cannot be read.
func (c *ModuleCall) HasMalformedProviders() bool {
	return c.Providers != nil && c.Providers.Malformed ||
		c.Block.Attribute("provider") != nil || c.Block.Block("provider") != nil || c.Block.Block("providers") != nil
}

// LocalSource returns a constant source with the ./ or / that makes it a local path, or "" for any other.
func (c *ModuleCall) LocalSource() string {
	switch {
	case !c.Source.Constant:
		return ""
	case c.Source.Text == "." || c.Source.Text == "..":
		return c.Source.Text + "/"
	}
	return "./" + c.Source.Text
}

// A ProvidersMap is the providers argument of a call or a test run.
type ProvidersMap struct {
	Attribute *syntax.Attribute
	Items     []PassedProviderConfig
	// Malformed is set when the value is not a map that is written out.
	Malformed bool
}

// A PassedProviderConfig is one item of a providers map: the child's name for a configuration, and the caller's.
type PassedProviderConfig struct {
	InChild, InParent *ProviderConfigRef
}

// Range returns the whole item.
func (p PassedProviderConfig) Range() text.Range { return p.InChild.Range().To(p.InParent.Range()) }

type refReader func(*syntax.Expr, RefSite, *syntax.Block) *ProviderConfigRef

func readProvidersMap(block *syntax.Block, read refReader) *ProvidersMap {
	attribute := block.Attribute("providers")
	if attribute == nil {
		return nil
	}
	items, isMap := attribute.Value.Items()
	providers := &ProvidersMap{Attribute: attribute, Malformed: !isMap}
	for _, item := range items {
		inChild, inParent := read(item.Key, PassedKey, block), read(item.Value, PassedValue, block)
		providers.Items = append(providers.Items, PassedProviderConfig{inChild, inParent})
	}
	return providers
}

func (m *Module) addCall(block *syntax.Block, override bool) {
	if len(block.Labels) != 1 {
		return
	}
	call := &ModuleCall{Name: block.Label(0)}
	if !override {
		m.ModuleCalls = append(m.ModuleCalls, call)
	} else if i := slices.IndexFunc(m.ModuleCalls, func(base *ModuleCall) bool { return base.Name == call.Name }); i >= 0 {
		call = m.ModuleCalls[i]
	}
	call.Block = m.merge(call.Block, block)
	call.Source = readStringArgument(call.Block, "source")
	if s := call.Source; s != nil && s.Value.IsJSON() && (strings.Contains(s.Text, "${") || strings.Contains(s.Text, "%{")) {
		s.Text, s.Constant = "", false // newer engines evaluate a source, so in JSON it is a template
	}
	call.MetaArgument = m.metaArgument(call.Block)
	if providers := readProvidersMap(block, m.addProviderConfigRef); providers != nil {
		call.WrittenMaps = append(call.WrittenMaps, providers)
		if call.Providers == nil || len(providers.Items) > 0 || providers.Malformed {
			call.Providers.markReplaced()
			call.Providers = providers
		}
	}
}

func (p *ProvidersMap) markReplaced() {
	if p == nil {
		return
	}
	for _, item := range p.Items {
		item.InChild.Replaced, item.InParent.Replaced = true, true
	}
}

func (m *Module) metaArgument(call *syntax.Block) *syntax.Attribute {
	for _, name := range []string{"count", "for_each"} {
		if argument := call.Attribute(name); argument != nil {
			return argument
		}
	}
	if lifecycle := call.Block("lifecycle"); lifecycle != nil && m.Engine.Has(addrs.ModuleLifecycle) {
		if enabled := lifecycle.Attribute("enabled"); enabled != nil {
			return enabled
		}
	}
	if argument := call.Attribute("depends_on"); argument != nil {
		if elements, _ := argument.Value.Elements(); len(elements) > 0 {
			return argument
		}
	}
	return nil
}
