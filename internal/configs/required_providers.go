package configs

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// RequiredProviders is one required_providers block.
type RequiredProviders struct {
	Block *syntax.Block
	// Parent is the terraform block that encloses it, or nil if it is at the top level.
	Parent   *syntax.Block
	Override bool
	// Assigned is set when it is written as an argument, with an equals sign. Block is then made up from that argument.
	Assigned bool
	Entries  []*RequiredProvider
}

// An EntryForm is how an entry is written.
type EntryForm int

const (
	// ObjectEntry is the usual name = { ... }.
	ObjectEntry EntryForm = iota
	// StringEntry is the old name = "constraint".
	StringEntry
	// BlockEntry lacks its equals sign.
	BlockEntry
	// MalformedEntry has a value of any other kind.
	MalformedEntry
)

// A RequiredProvider is an entry of required_providers: it gives a provider a local name in one module.
type RequiredProvider struct {
	Name      string
	NameRange text.Range
	Range     text.Range
	Form      EntryForm
	// Value is nil for a BlockEntry.
	Value *syntax.Expr
	In    *RequiredProviders

	// Source, Version and ConfigurationAliases are nil when absent.
	Source, Version, ConfigurationAliases *StringArgument
	// Sources and Versions hold every such item. If a key is repeated the last counts, but the engine checks them all.
	Sources, Versions []*StringArgument
	// Aliases holds the items of configuration_aliases.
	Aliases []*ProviderConfigRef
	// UnknownKeys holds the items that do not belong in an entry.
	UnknownKeys []syntax.Item

	// Replaces is the entry that this one, from an override file, takes the place of.
	Replaces *RequiredProvider
	// Repeats is an earlier entry of the same name, which this one may not repeat.
	Repeats *RequiredProvider

	listed          map[string]bool
	unreadableAlias bool
}

// addAssignedRequiredProviders reads required_providers = { ... } as the block that it was meant to be.
func (m *Module) addAssignedRequiredProviders(parent *syntax.Block, override bool) {
	argument := parent.Attribute("required_providers")
	if argument == nil {
		return
	}
	items, isObject := argument.Value.Items()
	if !isObject {
		return
	}
	block := &syntax.Block{Type: argument.Name, Header: argument.NameRange, Braces: argument.Value.Range}
	for _, item := range items {
		name, _ := item.Key.String()
		block.Attributes = append(block.Attributes, &syntax.Attribute{Name: name, NameRange: item.Key.Range, Value: syntax.Expr{Range: item.Value.Range}})
	}
	m.addRequiredProviders(&RequiredProviders{Block: block, Parent: parent, Override: override, Assigned: true})
}

func (m *Module) addRequiredProviders(r *RequiredProviders) {
	for _, attribute := range r.Block.Attributes {
		r.Entries = append(r.Entries, m.readEntry(attribute))
	}
	for _, block := range r.Block.Blocks {
		entry := &RequiredProvider{Name: block.Type, NameRange: block.Header, Range: block.Range(), Form: BlockEntry}
		for _, attribute := range block.Attributes {
			m.addEntryItem(entry, attribute.Name, syntax.Item{Key: &syntax.Expr{Range: attribute.NameRange}, Value: &attribute.Value})
		}
		r.Entries = append(r.Entries, entry)
	}
	m.RequiredProvidersBlocks = append(m.RequiredProvidersBlocks, r)
	for _, entry := range r.Entries {
		entry.In = r
		switch i := slices.IndexFunc(m.RequiredProviders, func(e *RequiredProvider) bool { return e.Name == entry.Name }); {
		case i < 0:
			m.RequiredProviders = append(m.RequiredProviders, entry)
		case r.Override && m.RequiredProviders[i].In != r:
			entry.Replaces, m.RequiredProviders[i] = m.RequiredProviders[i], entry
		default:
			entry.Repeats = m.RequiredProviders[i]
		}
	}
}

func (m *Module) readEntry(attribute *syntax.Attribute) *RequiredProvider {
	entry := &RequiredProvider{Name: attribute.Name, NameRange: attribute.NameRange, Range: attribute.Range(), Value: &attribute.Value}
	items, isObject := attribute.Value.Items()
	for _, item := range items {
		key, _ := item.Key.String()
		m.addEntryItem(entry, key, item)
	}
	if !isObject {
		entry.Form = MalformedEntry
		if version := primitiveArgument(attribute.Range(), &attribute.Value); version.Constant {
			entry.Form, entry.Version, entry.Versions = StringEntry, version, []*StringArgument{version}
		}
	}
	return entry
}

func (m *Module) addEntryItem(entry *RequiredProvider, key string, item syntax.Item) {
	switch key {
	case "source":
		entry.Source = itemArgument(item)
		entry.Sources = append(entry.Sources, entry.Source)
	case "version":
		entry.Version = itemArgument(item)
		entry.Versions = append(entry.Versions, entry.Version)
	case "configuration_aliases":
		// For this argument, Constant means that the list is written out.
		elements, isList := item.Value.Elements()
		entry.ConfigurationAliases = &StringArgument{Range: item.Range(), Value: item.Value, Constant: isList}
		for _, element := range elements {
			entry.addAlias(m.addProviderConfigRef(element, AliasItem, nil))
		}
	default:
		entry.UnknownKeys = append(entry.UnknownKeys, item)
	}
}

func (e *RequiredProvider) addAlias(item *ProviderConfigRef) {
	if e.listed == nil {
		e.listed = map[string]bool{}
	}
	e.Aliases = append(e.Aliases, item)
	if item.Readable() {
		e.listed[e.AliasOf(item)] = true
	} else {
		e.unreadableAlias = true
	}
}

// ListsAlias reports whether configuration_aliases has the alias. The empty alias is the bare name.
func (e *RequiredProvider) ListsAlias(alias string) bool { return e.listed[alias] }

// HasUnreadableAliases reports whether configuration_aliases, or an item of it, is malformed.
func (e *RequiredProvider) HasUnreadableAliases() bool {
	return e.HasMalformedAliases() || e.unreadableAlias
}

// AliasOf returns the alias that an item of configuration_aliases stands for,
// even if the item lacks the entry's name in front.
func (e *RequiredProvider) AliasOf(item *ProviderConfigRef) string {
	if item.Alias == "" && item.Name != e.Name {
		return item.Name
	}
	return item.Alias
}

// HasSourceForVersion reports whether the entry is a string that holds a source, where a constraint belongs.
func (e *RequiredProvider) HasSourceForVersion() bool {
	return e.Form == StringEntry && strings.Contains(e.Version.Text, "/")
}

// HasMalformedAliases reports whether the entry has configuration_aliases, but not as a list that is written out.
func (e *RequiredProvider) HasMalformedAliases() bool {
	return e.ConfigurationAliases != nil && !e.ConfigurationAliases.Constant
}

// FirstUnknownKey returns the name of the first of UnknownKeys.
func (e *RequiredProvider) FirstUnknownKey() string {
	name, _ := e.UnknownKeys[0].Key.String()
	return name
}
