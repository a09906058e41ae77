package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
)

// An UndefinedCause says why a module does not have a provider configuration that it names.
type UndefinedCause int

const (
	// NotDefined has no provider block, and is not passed by Calls or supplied by Roots.
	NotDefined UndefinedCause = iota + 1
	// OnlyInherited is a default that the module passes on, but that Calls[0] does not pass to it.
	OnlyInherited
	// ListedInRoot is in the configuration_aliases of a root module, which has no caller to pass it.
	ListedInRoot
	// NotListed is not in the configuration_aliases of a module whose callers are elsewhere, and may pass it.
	NotListed
	// NotInTestFile is passed by a run, but has no block in the run's file.
	NotInTestFile
	// NoSuchInstance has for_each, but not the instance key that Refs[0] asks for.
	NoSuchInstance
	// NotStarted is a default without a provider block that Refs[0] passes to a module, and that only Function needs.
	NotStarted
)

// An UndefinedConfig is a provider configuration that a module or a test file names but does not have.
type UndefinedConfig struct {
	addrs.LocalProviderConfig
	Cause  UndefinedCause
	Module *Module
	// Refs holds the references that ask for it.
	Refs []*configs.ProviderConfigRef
	// Calls and Roots hold where it is missing. Roots is nil if it is missing wherever the file is read.
	Calls []*Call
	Roots []*Root
	// PassesValidate is set when the engine fails only at plan, when the test runs, or under some callers.
	PassesValidate bool
	// Meant is the configuration that it is a misspelling of, or "".
	Meant string
	// Choices holds the configurations that there are.
	Choices []addrs.LocalProviderConfig
	// Key, the Keys that there are, and ForEach are set for NoSuchInstance.
	Key     string
	Keys    []string
	ForEach text.Range
	// Function is set for NotStarted.
	Function text.Range
}

// UndefinedConfigs returns what the module and its test files name but do not have.
func (m *Module) UndefinedConfigs() []UndefinedConfig {
	found := m.ownUndefinedConfigs()
	for _, root := range m.RootOf {
		found = append(found, root.unstartedProviders()...)
	}
	for _, test := range m.Tests {
		found = append(found, test.undefinedConfigs()...)
	}
	return found
}

func (m *Module) ownUndefinedConfigs() (found []UndefinedConfig) {
	for _, needed := range groupByConfig(m, m.refsThatNeedConfig()) {
		found = append(append(found, needed.whereMissing()...), needed.missingInstances()...)
	}
	return found
}

func groupByConfig(m *Module, refs []*configs.ProviderConfigRef) (groups []UndefinedConfig) {
	index := map[addrs.LocalProviderConfig]int{}
	for _, r := range refs {
		i, seen := index[r.LocalProviderConfig]
		if !seen {
			i, index[r.LocalProviderConfig] = len(groups), len(groups)
			groups = append(groups, UndefinedConfig{LocalProviderConfig: r.LocalProviderConfig, Module: m})
		}
		groups[i].Refs = append(groups[i].Refs, r)
	}
	return groups
}

// refsThatNeedConfig returns the references that fail unless the module configures, or is passed, what they name.
// It leaves out those that have another fault.
func (m *Module) refsThatNeedConfig() (refs []*configs.ProviderConfigRef) {
	for _, resource := range m.Resources {
		if resource.ProviderKey.Alias != "" {
			refs = append(refs, resource.ProviderRef)
		}
	}
	for _, call := range m.Calls {
		for _, p := range call.PassedProviders {
			// To a module that cannot be seen, the engine may hand the caller's entry that has the key's name.
			uncertain := call.To == nil && p.InChild.Name != p.InParent.Name && m.Entry(p.InChild.Name) != nil
			reversed := slices.ContainsFunc(call.MissingAliases, func(a MissingAlias) bool { return a.Reversed && a.Misspelt == p })
			if p.Parent != nil && !uncertain && !reversed && p.ParentKey().Provider == p.Parent.Provider {
				refs = append(refs, p.InParent)
			}
		}
	}
	return where(refs, func(r *configs.ProviderConfigRef) bool {
		keyRefused := r.InstanceKey != nil && (r.Alias == "" || !m.Engine.Has(addrs.ProviderForEach))
		return !keyRefused && addrs.ValidLocalName(r.Name) && !m.LocalName(r.Name).failsToInstall()
	})
}

func (u UndefinedConfig) whereMissing() (found []UndefinedConfig) {
	m, n := u.Module, u.Module.LocalName(u.Name)
	listed, undefined := m.ListsAlias(n.Key(u.Alias)), u
	for _, at := range m.MissingAt(n.Key(u.Alias)) {
		one := u
		switch {
		case at.Call != nil && listed: // this is one of the call's MissingAliases
		case at.Call != nil && u.Alias == "":
			one.Cause, one.Calls = OnlyInherited, []*Call{at.Call}
			found = append(found, one)
		case at.Call != nil:
			undefined.Cause, undefined.Calls = NotDefined, append(undefined.Calls, at.Call)
			undefined.Roots = append(undefined.Roots, at.Call.From.Roots...)
		case !listed:
			undefined.Cause, undefined.Roots = NotDefined, append(undefined.Roots, at.Root)
		default:
			// OpenTofu's validate makes up the alias, unless there is a default block.
			one.Cause, one.Roots = ListedInRoot, []*Root{at.Root}
			one.PassesValidate = m.Engine == addrs.OpenTofu && m.ProviderConfig(n.Key("")) == nil
			if !one.PassesValidate || at.Root.Kind != load.Tested {
				found = append(found, one)
			}
		}
	}
	if undefined.Cause == NotDefined {
		isRun := func(root *Root) bool { return root.Kind != load.Reusable }
		if len(undefined.Calls) == 0 && !slices.ContainsFunc(undefined.Roots, isRun) {
			undefined.Cause, undefined.PassesValidate = NotListed, true
		}
		undefined.suggest(m.InScopeFor(n.Provider))
		found = append(found, undefined)
	}
	return found
}

func (u *UndefinedConfig) suggest(choices []addrs.LocalProviderConfig) {
	u.Choices = choices
	if meant, ok := meantAmong(u.LocalProviderConfig, choices); ok {
		u.Meant = meant.String()
	}
}

func (u UndefinedConfig) missingInstances() (found []UndefinedConfig) {
	m := u.Module
	c := m.ProviderConfig(m.LocalName(u.Name).Key(u.Alias))
	if c == nil || c.ForEach == nil {
		return nil
	}
	keys, known := m.Scope().Keys(&c.ForEach.Value)
	for _, r := range u.Refs {
		if r.InstanceKey == nil || !known {
			continue
		}
		if key, constant := m.Scope().String(r.InstanceKey); constant && !slices.Contains(keys, key) {
			found = append(found, UndefinedConfig{
				LocalProviderConfig: u.LocalProviderConfig, Cause: NoSuchInstance, Module: m, Refs: []*configs.ProviderConfigRef{r},
				PassesValidate: true, Keys: keys, Key: key, ForEach: c.ForEach.Range(),
			})
		}
	}
	return found
}

func (t *Test) undefinedConfigs() []UndefinedConfig {
	var defined []addrs.LocalProviderConfig
	for _, c := range t.ProviderConfigs {
		if c.BadAlias {
			return nil
		}
		defined = append(defined, c.LocalProviderConfig)
	}
	m := t.Root.RootModule
	found := groupByConfig(m, where(t.ProviderConfigRefs, func(r *configs.ProviderConfigRef) bool {
		return r.Site == configs.PassedValue && m.NamesProviderConfig(r) && !slices.Contains(defined, r.LocalProviderConfig)
	}))
	for i := range found {
		found[i].Cause, found[i].PassesValidate = NotInTestFile, m.Engine == addrs.OpenTofu
		found[i].suggest(defined)
	}
	return found
}
