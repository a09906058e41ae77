package rename

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A mention is one spot that writes a local name, perhaps with an alias.
type mention struct {
	addrs.LocalProviderConfig
	whole text.Range
	// name and alias cover one word each. They are zero if it is absent, or is spelt with escapes.
	name, alias text.Range
	// declares is set for an entry, a provider block and an item of configuration_aliases.
	declares bool
	// ref is nil unless the mention is a reference.
	ref *configs.ProviderConfigRef
	// resource is set where a resource or an import selects its configuration: in ref, or else by the prefix of resourceType.
	resource     *syntax.Block
	resourceType string
}

// implied reports whether the name is the prefix of a resource type, which cannot change.
func (m mention) implied() bool { return m.resource != nil && m.ref == nil }

// word returns the alias of the mention if the symbol has one, and else its local name.
func (m mention) word(symbol addrs.LocalProviderConfig) text.Range {
	if symbol.Alias != "" {
		return m.alias
	}
	return m.name
}

// find returns the first occurrence of a word in a range, or the zero range.
func find(r text.Range, word string) text.Range {
	if r.IsZero() || word == "" {
		return text.Range{}
	}
	at := bytes.Index(r.Bytes(), []byte(word))
	if at < 0 {
		return text.Range{}
	}
	return r.File.Range(r.Start+at, r.Start+at+len(word))
}

// spelt returns the mention in a range that has the local name and then any alias.
func spelt(local addrs.LocalProviderConfig, r text.Range) mention {
	m := mention{LocalProviderConfig: local, whole: r, name: find(r, local.Name)}
	if !m.name.IsZero() {
		m.alias = find(r.File.Range(m.name.End, r.End), local.Alias)
	}
	return m
}

func ofRef(ref *configs.ProviderConfigRef) mention {
	m := spelt(ref.LocalProviderConfig, ref.Range())
	m.ref = ref
	return m
}

func ofProviderBlock(c *configs.ProviderConfig) mention {
	m := spelt(addrs.LocalProviderConfig{Name: c.Name}, c.Block.Labels[0].Range)
	m.declares = true
	if c.Alias != "" {
		m.Alias, m.alias = c.Alias, find(c.AliasArgument.Value.Range, c.Alias)
	}
	return m
}

// ofResource returns how a block selects its configuration. typeAt is where its type is written.
func ofResource(block *syntax.Block, resourceType string, typeAt text.Range) mention {
	m := spelt(addrs.LocalProviderConfig{Name: configs.ImpliedLocalName(resourceType)}, typeAt)
	if argument := block.Attribute("provider"); argument != nil {
		m = ofRef(configs.ReadProviderConfigRef(&argument.Value))
	}
	m.resource, m.resourceType = block, resourceType
	return m
}

// mentionsIn returns what a file of a module, a test file or a query file says of the module's own names,
// also where an override replaces it. It leaves out imports, and the keys of providers maps.
func mentionsIn(file configs.ParsedFile) []mention {
	found := functionCallsIn(file.Doc)
	if configs.IsTest(file.Name) {
		test := configs.NewTestFile(file.File)
		for _, c := range test.ProviderConfigs {
			found = append(found, ofProviderBlock(c))
		}
		return append(found, passedValues(test.ProviderConfigRefs)...)
	}
	alone := configs.NewModule("", []configs.File{file.File}, addrs.Terraform)
	for _, c := range alone.ProviderBlocks {
		found = append(found, ofProviderBlock(c))
	}
	for _, block := range alone.RequiredProvidersBlocks {
		for _, entry := range block.Entries {
			found = append(found, ofEntry(entry)...)
		}
	}
	for _, block := range file.Doc.Blocks {
		for _, inner := range append(slices.Clip(block.Blocks), block) {
			switch {
			case inner.Type == "provider_meta" && block.Type == "terraform" && len(inner.Labels) == 1:
				found = append(found, spelt(addrs.LocalProviderConfig{Name: inner.Label(0)}, inner.Labels[0].Range))
			case !slices.Contains(resourceBlocks, inner.Type) || len(inner.Labels) != 2 || inner != block && block.Type != "check":
			case inner.Attribute("provider") != nil || !configs.IsOverride(file.Name):
				found = append(found, ofResource(inner, inner.Label(0), inner.Labels[0].Range))
			}
		}
	}
	return append(found, passedValues(alone.ProviderConfigRefs)...)
}

// resourceBlocks holds the blocks that take a provider argument and are labelled with a type. Query files have list blocks.
var resourceBlocks = []string{
	string(configs.Managed), string(configs.Data), string(configs.Ephemeral), string(configs.Action), "list",
}

func passedValues(refs []*configs.ProviderConfigRef) (found []mention) {
	for _, ref := range refs {
		if ref.Site == configs.PassedValue {
			found = append(found, ofRef(ref))
		}
	}
	return found
}

func ofEntry(entry *configs.RequiredProvider) []mention {
	found := []mention{spelt(addrs.LocalProviderConfig{Name: entry.Name}, entry.NameRange)}
	for _, item := range entry.Aliases {
		m := ofRef(item)
		if alias := entry.AliasOf(item); alias != item.Alias { // the item lacks the entry's name in front
			m.Name, m.Alias, m.name, m.alias = entry.Name, alias, text.Range{}, m.name
		}
		found = append(found, m)
	}
	for i := range found {
		found[i].declares = true
	}
	return found
}

// importsOf returns the imports that select a configuration. One without a provider argument follows its
// resource block, but OpenTofu installs the provider that its type implies all the same.
func importsOf(m *configs.Module) (found []mention) {
	for _, i := range m.Imports {
		target := m.ResourceBlock(configs.Managed, i.Type, i.Name)
		if i.Provider != nil || len(i.Modules) == 0 && (target == nil || m.Engine == addrs.OpenTofu && target.Provider == nil) {
			found = append(found, ofResource(i.Block, i.Type, i.To.Value.Range))
		}
	}
	return found
}

func functionCallsIn(doc *syntax.Document) (found []mention) {
	if !doc.File.Contains("::") {
		return nil
	}
	for attribute := range doc.AllAttributes() {
		value, searched := attribute.Value.Range, 0
		calls := configs.ProviderFunctionCalls(&attribute.Value)
		slices.SortFunc(calls, func(a, b configs.ProviderFunctionCall) int { return a.Range.Compare(b.Range) })
		for _, call := range calls {
			if call.Malformed || attribute.Value.InComment(call.Range) {
				continue
			}
			const prefix = "provider"
			at := call.Range
			if attribute.Value.IsJSON() { // each escape before the call puts it further right than its range says
				rest := doc.File.Range(max(at.Start, searched), value.End)
				at = find(rest, prefix+"::"+strings.ReplaceAll(call.String(), ".", "::")+"::")
			}
			m := mention{LocalProviderConfig: call.LocalProviderConfig, whole: call.Range}
			if !at.IsZero() {
				m, searched = spelt(call.LocalProviderConfig, doc.File.Range(at.Start+len(prefix), at.End)), at.End
			}
			found = append(found, m)
		}
	}
	return found
}
