package wiring

import (
	"errors"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

func (c *requirementCheck) checkEntry(entry *configs.RequiredProvider) {
	p := RequirementProblem{Name: entry.Name, Range: entry.NameRange, Entry: entry}
	inForce := c.Entry(entry.Name) == entry
	switch {
	case entry.Repeats != nil && entry.Repeats.In == entry.In:
		p.First = entry.Repeats.NameRange
		c.add(EntryRepeated, p)
	case entry.Form == configs.BlockEntry:
		p.Certain = entry.NameRange.Text() == entry.Name // it has no labels
		c.add(EntryAsBlock, p)
	case entry.Form == configs.MalformedEntry:
		c.add(EntryNotObject, p)
	case entry.HasSourceForVersion():
		p.Range = entry.Value.Range
		if _, err := addrs.ParseProvider(entry.Version.Text, c.Engine); err == nil && inForce {
			p.Meant = entry.Version.Text
		}
		c.add(EntryHasSourceAsVersion, p)
	default:
		c.checkKeys(entry)
		for _, source := range entry.Sources {
			c.checkSource(entry.Name, source)
		}
		c.checkAliases(entry)
		n := c.LocalName(entry.Name)
		if inForce && n.Provider.IsBuiltIn() && n.Provider != addrs.BuiltIn {
			c.add(EntryHasUnknownBuiltIn, RequirementProblem{Name: n.Name, Range: n.Range(), Entry: entry})
		}
		for _, version := range entry.Versions {
			if kind := c.versionProblem(version, inForce && version == entry.Version, n.Provider == addrs.BuiltIn); kind != 0 {
				c.addVersion(kind, entry.Name, version)
			}
		}
	}
}

func (c *requirementCheck) checkKeys(entry *configs.RequiredProvider) {
	if len(entry.UnknownKeys) == 0 {
		return
	}
	var absent []string
	arguments := map[string]*configs.StringArgument{
		"source": entry.Source, "version": entry.Version, "configuration_aliases": entry.ConfigurationAliases,
	}
	for name, argument := range arguments {
		if argument == nil {
			absent = append(absent, name)
		}
	}
	p := RequirementProblem{Name: entry.Name, Range: entry.UnknownKeys[0].Key.Range, Entry: entry}
	if meant, ok := text.MeantWord(entry.FirstUnknownKey(), absent); ok {
		p.Meant = meant
	}
	c.add(EntryHasUnknownKey, p)
}

func (c *requirementCheck) checkSource(name string, source *configs.StringArgument) {
	provider, err := addrs.ParseProvider(source.Text, c.Engine)
	p := RequirementProblem{Name: name, Range: source.Value.Range, Argument: source, Err: err}
	switch {
	case !source.Constant:
		c.add(SourceNotConstant, p)
	case err != nil:
		if meant, ok := addrs.SuggestSource(source.Text, c.Engine); ok {
			provider, _ = addrs.ParseProvider(meant, c.Engine)
			p.Meant, p.Certain = meant, catalog.Lookup(provider).Source != ""
		}
		c.add(SourceMalformed, p)
	case !strings.Contains(provider.Namespace, "_"), c.requires(addrs.NamespaceUnderscores):
	case !c.Engine.Has(addrs.NamespaceUnderscores) || !c.KnownToExist(provider):
		c.add(SourceHasUnderscore, p)
	}
}

func (c *requirementCheck) checkAliases(entry *configs.RequiredProvider) {
	if entry.HasMalformedAliases() {
		list := entry.ConfigurationAliases
		p := RequirementProblem{Name: entry.Name, Range: list.Value.Range, Argument: list}
		if r := configs.ReadProviderConfigRef(list.Value); r.Readable() && r.Name == entry.Name && r.InstanceKey == nil {
			p.Meant = r.String()
		}
		c.add(AliasesNotList, p)
	}
	for _, item := range entry.Aliases {
		if item.Name != entry.Name && c.NamesProviderConfig(item) && addrs.ValidLocalName(entry.Name) {
			meant := addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}.String()
			c.add(AliasOfOtherName, RequirementProblem{Name: entry.Name, Range: item.Range(), Ref: item, Meant: meant, Certain: item.Alias == ""})
		}
	}
}

// versionProblem returns what is wrong with a version argument, or 0.
// One that an override replaces is not in force. The engine only loads it, which is less strict than init.
func (m *Module) versionProblem(version *configs.StringArgument, inForce, builtIn bool) RequirementKind {
	switch _, err := m.Graph.Constraint(version.Text); {
	case inForce && builtIn:
		return VersionOfBuiltIn
	case !version.Constant:
		return VersionNotConstant
	case err != nil && (inForce || errors.Is(err, addrs.ErrConstraintSyntax)):
		return VersionMalformed
	}
	return 0
}

func (b ProviderBlock) versionProblem() RequirementKind {
	m := b.Module
	if b.Version == nil || b.Version.Value.Range.Text() == "null" || b.Test != nil && (!b.Version.Constant || !b.allowsVersion()) {
		return 0
	}
	inForce := slices.ContainsFunc(m.ProviderConfigs, func(c *ProviderConfig) bool { return c.Version != nil && c.Version.Value == b.Version.Value })
	builtIn := m.ResolveLocalName(b.Name).Provider.IsBuiltIn()
	return m.versionProblem(b.Version, inForce || b.Test != nil && builtIn, builtIn)
}

// allowsVersion reports whether the engine reads a version argument of the block as a constraint.
func (b ProviderBlock) allowsVersion() bool {
	return b.Test == nil || !b.Mock() && b.Module.Engine.Has(addrs.VersionInTestFiles)
}

// HasDeprecatedVersion reports whether the block has a version constraint that the engine accepts, with a warning.
func (b ProviderBlock) HasDeprecatedVersion() bool {
	if b.Version == nil || !b.allowsVersion() {
		return false
	}
	_, err := b.Module.Graph.Constraint(b.Version.Text)
	return err == nil && !b.Module.ResolveLocalName(b.Name).Provider.IsBuiltIn()
}

func (c *requirementCheck) addVersion(kind RequirementKind, name string, version *configs.StringArgument) {
	p := RequirementProblem{Name: name, Range: version.Value.Range, Argument: version}
	if kind == VersionOfBuiltIn {
		p.Range = version.Range
	} else if meant, exact, ok := addrs.SuggestConstraint(version.Text); ok {
		p.Meant, p.Certain = meant, exact
	}
	c.add(kind, p)
}
