package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// An Answer says whether a module has something. A finding may rest on Yes or No, never on Unknown.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

func yesIf(found bool) Answer {
	if found {
		return Yes
	}
	return No
}

// A Declaration is something that the files of a module may have.
type Declaration struct {
	// in answers from the files that parse.
	in func(*Module) Answer
	// word is text that every file with the declaration contains.
	word string
	// inOverride is set when only an override file can have it.
	inOverride bool
}

// Has says whether the module has a declaration. The answer is Unknown, not No, if the declaration could be
// in a file that does not parse or that another tool has yet to generate.
func (m *Module) Has(d Declaration) Answer {
	answer := d.in(m)
	mayHideIt := func(f configs.ParsedFile) bool {
		return f.MayHide(d.word) && (!d.inOverride || configs.IsOverride(f.Name))
	}
	mayGainIt := m.Incomplete && (!d.inOverride || m.MayGainOverrides)
	if answer == No && (mayGainIt || slices.ContainsFunc(m.Files, mayHideIt)) {
		return Unknown
	}
	return answer
}

// Complete reports whether all of the module's files can be seen and parse.
func (m *Module) Complete() bool { return m.Has(OtherMentionOf("")) == No }

// Complete reports whether every module of the root, and every module that they call, can be seen in full.
func (r *Root) Complete() bool { return allComplete(r.Modules) }

func allComplete(modules []*Module) bool {
	return !slices.ContainsFunc(modules, func(m *Module) bool {
		return !m.Complete() || slices.ContainsFunc(m.Calls, func(c *Call) bool { return c.To == nil })
	})
}

// OtherMentionOf is a use of a name beyond those in the files that parse. The answer is never Yes.
func OtherMentionOf(name string) Declaration {
	return Declaration{word: name, in: func(*Module) Answer { return No }}
}

// ResourceOfType is a resource or data source of a type.
func ResourceOfType(resourceType string) Declaration {
	return Declaration{word: resourceType, in: func(m *Module) Answer {
		return yesIf(slices.ContainsFunc(m.ResourceBlocks, func(r *configs.Resource) bool { return r.Type == resourceType }))
	}}
}

// targetOf is the resource block that an import goes to.
func targetOf(i *configs.Import) Declaration {
	return Declaration{word: i.Name, in: func(m *Module) Answer {
		return yesIf(m.ResourceBlock(configs.Managed, i.Type, i.Name) != nil)
	}}
}

// entryFor is an entry in required_providers.
func entryFor(name string) Declaration {
	return Declaration{word: "required_providers", in: func(m *Module) Answer { return yesIf(m.Entry(name) != nil) }}
}

// sourceFor is the source of a local name. It is Unknown if one may be written in the wrong place or form.
func sourceFor(name string) Declaration {
	return Declaration{word: "required_providers", in: func(m *Module) Answer {
		entry := m.Entry(name)
		sourceInBlock := func(c *configs.ProviderConfig) bool { return c.Name == name && c.Block.Attribute("source") != nil }
		switch {
		case entry != nil && entry.Source != nil:
			return Yes
		case entry != nil && (entry.Form == configs.MalformedEntry || len(entry.UnknownKeys) > 0 || entry.HasSourceForVersion()),
			slices.ContainsFunc(m.MergedProviderBlocks, sourceInBlock):
			return Unknown
		}
		return No
	}}
}

// providerBlockFor is a provider block for a configuration. It is Unknown if a faulty block or entry may be meant for it.
func providerBlockFor(key addrs.ProviderConfigKey) Declaration {
	return Declaration{word: "provider", in: func(m *Module) Answer {
		mayBeBlock := func(c *ProviderConfig) bool { return !c.Key.Provider.Known() || c.Key.Provider == key.Provider }
		mayDeclareAlias := func(n *LocalName) bool { return key.Alias != "" && n.Provider == key.Provider && n.hasUnknownKeys() }
		switch {
		case m.ProviderConfig(key) != nil:
			return Yes
		case !key.Provider.Known(), slices.ContainsFunc(m.unclearBlocks, mayBeBlock), slices.ContainsFunc(m.LocalNames, mayDeclareAlias):
			return Unknown
		}
		return No
	}}
}

// providerBlockWhere is a provider block that meets a condition.
func providerBlockWhere(meets func(*ProviderConfig) bool) Declaration {
	return Declaration{word: "provider", in: func(m *Module) Answer { return yesIf(slices.ContainsFunc(m.ProviderConfigs, meets)) }}
}

// forEachIn is a for_each in the provider block of a configuration.
func forEachIn(local addrs.LocalProviderConfig) Declaration {
	return Declaration{word: local.Alias, in: func(m *Module) Answer { return yesIf(m.RepeatedProviderConfig(local) != nil) }}
}

// otherProvidersOverride is an override of a call's providers argument, beyond those in the files that parse.
var otherProvidersOverride = Declaration{word: "providers", inOverride: true, in: func(*Module) Answer { return No }}

// otherEntryOverride is an override of an entry in required_providers, beyond those in the files that parse.
var otherEntryOverride = Declaration{word: "required_providers", inOverride: true, in: func(*Module) Answer { return No }}
