package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
)

// A Module is a module with its callers, its callees and the meaning of its local names.
type Module struct {
	*load.Module
	Graph *Graph
	// LocalNames holds every local name that the module declares or uses, in order of first use.
	LocalNames      []*LocalName
	ProviderConfigs []*ProviderConfig
	Resources       []*Resource
	Calls           []*Call
	Callers         []*Call
	// RootOf holds the roots whose root module this is. Roots holds those that have it at any depth.
	RootOf, Roots []*Root
	// Tests holds the test files of RootOf.
	Tests []*Test

	ownCalls map[*Root][]*Call
	inScope  *configsInScope
	refs     map[addrs.LocalProviderConfig][]*configs.ProviderConfigRef
	scopes   map[string]*eval.Scope
	account  eval.Account
	byKey    map[addrs.ProviderConfigKey]*ProviderConfig
	flow     *flow
	// unclearBlocks holds those of ProviderConfigs whose provider or alias is not known.
	unclearBlocks []*ProviderConfig
	// repeatedBlocks holds those that for_each makes instances of.
	repeatedBlocks []*ProviderConfig
	// configuresAtOrBelow is set when the module or a descendant has a provider block.
	configuresAtOrBelow bool
}

// Settings returns the settings that the module is judged under.
func (m *Module) Settings() settings.Settings { return m.Graph.Settings.For(m.SettingsDir) }

// Call returns the call of that name, or nil.
func (m *Module) Call(name string) *Call {
	return first(m.Calls, func(c *Call) bool { return c.Name == name })
}

// RefsTo returns the references that name a configuration. The keys of providers maps are left out: they are a child's names.
// The caller must not change the result.
func (m *Module) RefsTo(local addrs.LocalProviderConfig) []*configs.ProviderConfigRef {
	if m.refs == nil {
		m.refs = map[addrs.LocalProviderConfig][]*configs.ProviderConfigRef{}
		for _, r := range m.ProviderConfigRefs {
			if r.Readable() && r.Site != configs.PassedKey {
				m.refs[r.LocalProviderConfig] = append(m.refs[r.LocalProviderConfig], r)
			}
		}
	}
	return slices.Clip(m.refs[local])
}

// RunByTerragrunt reports whether the module is the root module of a unit.
func (m *Module) RunByTerragrunt() bool {
	return slices.ContainsFunc(m.RootOf, func(r *Root) bool { return r.Unit != nil })
}

// first returns the first item that meets a condition, or nil.
func first[T any](items []*T, meets func(*T) bool) *T {
	if i := slices.IndexFunc(items, meets); i >= 0 {
		return items[i]
	}
	return nil
}

// where returns the items that meet a condition.
func where[T any](items []T, meets func(T) bool) (kept []T) {
	for _, item := range items {
		if meets(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Ancestors returns the modules that call this one, directly or not, nearest first.
func (m *Module) Ancestors() []*Module { return m.withAncestors()[1:] }

// Descendants returns the modules that this one calls, directly or not, nearest first.
func (m *Module) Descendants() []*Module {
	return m.closure(func(m *Module) []*Call { return m.Calls }, func(c *Call) *Module { return c.To })[1:]
}

func (m *Module) withAncestors() []*Module {
	return m.closure(func(m *Module) []*Call { return m.Callers }, func(c *Call) *Module { return c.From })
}

func (m *Module) closure(calls func(*Module) []*Call, end func(*Call) *Module) []*Module {
	found, seen := []*Module{m}, map[*Module]bool{m: true, nil: true}
	for i := 0; i < len(found); i++ {
		for _, call := range calls(found[i]) {
			if next := end(call); !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found
}

// Scope evaluates the module's expressions from the files alone. Variables are unknown, and
// path.module is "."; use ScopeIn where the working directory matters.
func (m *Module) Scope() *eval.Scope { return m.scopeFrom(m.Dir) }

// ScopeIn is Scope as the module runs in one root.
func (m *Module) ScopeIn(root *Root) *eval.Scope { return m.scopeFrom(root.RootModule.Dir) }

func (m *Module) scopeFrom(workDir string) *eval.Scope {
	if m.scopes == nil {
		m.scopes = map[string]*eval.Scope{}
	}
	if m.scopes[workDir] == nil {
		m.scopes[workDir] = eval.New(m.Env(workDir))
	}
	return m.scopes[workDir]
}

// Env returns what the module's expressions can see when the engine runs in a directory.
func (m *Module) Env(workDir string) eval.Env {
	return eval.Env{
		Store: m.Graph.Store, Repository: m.Graph.Repository,
		WorkDir: workDir, ModuleDir: m.Dir, Locals: m.Locals, Account: &m.account,
	}
}
