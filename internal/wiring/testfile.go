package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
)

// A Test is a test file of a root. Its provider blocks are separate from those of the module.
type Test struct {
	*load.Test
	Root *Root
	// Calls holds its run blocks. A run is a call, but is not among the Callers of its module,
	// since the engine treats that module as a root.
	Calls []*Call
}

func (r *Root) addTest(loaded *load.Test) {
	m, test := r.RootModule, &Test{Test: loaded, Root: r}
	r.Tests, m.Tests = append(r.Tests, test), append(m.Tests, test)
	for i, run := range loaded.Runs {
		call := &Call{ModuleCall: run, Link: loaded.Links[i], From: m, To: m.Graph.module(loaded.Links[i].Target), Test: test}
		call.resolvePassedProviders()
		test.Calls = append(test.Calls, call)
		r.add(call.To)
	}
	for _, c := range test.ProviderConfigs {
		if r.Engine() == addrs.OpenTofu && !c.Mock() { // only OpenTofu installs a provider for a test file's sake
			m.use(c.Name, Use{Kind: ByTestBlock, Range: c.Block.Labels[0].Range})
		}
	}
}

func (m *Module) runs() (runs []*Call) {
	for _, test := range m.Tests {
		runs = append(runs, test.Calls...)
	}
	return runs
}

func (m *Module) callsAndRuns() []*Call { return append(slices.Clip(m.Calls), m.runs()...) }

// AllFiles returns the files of the module and its test files.
func (m *Module) AllFiles() []configs.ParsedFile {
	files := slices.Clip(m.Files)
	for _, test := range m.Tests {
		files = append(files, test.ParsedFile)
	}
	return files
}

// RootsReading returns the roots that read one of AllFiles. A test file is read only by the root that it tests.
func (m *Module) RootsReading(file *text.File) (roots []*Root) {
	for _, test := range m.Tests {
		if test.Doc.File == file {
			roots = append(roots, test.Root)
		}
	}
	if roots == nil {
		return m.Roots
	}
	return roots
}

// A TestConflict is a local name of a test file that its runs need as different providers.
type TestConflict struct {
	Config addrs.LocalProviderConfig
	// Earlier is what an earlier run takes it for, and Later what Run does.
	Earlier, Later *LocalName
	Run            *Call
}

// Conflicts follows the engines: the first use of a local name fixes its provider, whatever the alias,
// and only runs of the root module are held to that.
func (t *Test) Conflicts() (conflicts []TestConflict) {
	takenAs := map[string]*LocalName{}
	for _, run := range t.Calls {
		for _, given := range t.providersOf(run) {
			earlier := takenAs[given.config.Name]
			if earlier == nil {
				takenAs[given.config.Name] = given.as
			} else if run.Source == nil && meanOtherProviders(earlier, given.as) {
				conflicts = append(conflicts, TestConflict{given.config, earlier, given.as, run})
			}
		}
	}
	return conflicts
}

// meanOtherProviders reports whether two names surely differ in their provider, and init stops at neither before that.
func meanOtherProviders(a, b *LocalName) bool {
	reached := func(n *LocalName) bool { return n != nil && n.Provider.Known() && !n.failsToInstall() }
	return reached(a) && reached(b) && a.Provider != b.Provider
}

// A testProvider is a test file's configuration, and the local name under which a run's module gets it.
type testProvider struct {
	config addrs.LocalProviderConfig
	as     *LocalName
}

func (t *Test) providersOf(run *Call) (given []testProvider) {
	if run.To == nil {
		return nil
	}
	blocks := where(t.ProviderConfigs, func(c *configs.ProviderConfig) bool { return !c.Mock() || run.To.Engine != addrs.OpenTofu })
	for _, passed := range run.PassedProviders {
		isPassed := func(c *configs.ProviderConfig) bool {
			return c.Name == passed.InParent.Name
		}
		if passed.InChild.Readable() && passed.InParent.Readable() && slices.ContainsFunc(blocks, isPassed) {
			given = append(given, testProvider{passed.InParent.LocalProviderConfig, run.To.ResolveLocalName(passed.InChild.Name)})
		}
	}
	if len(run.PassedProviders) > 0 {
		return given
	}
	for _, c := range blocks {
		entry := run.To.Entry(c.Name)
		declared := entry != nil && (run.Source != nil || c.Alias == "" || entry.ListsAlias(c.Alias))
		hasBlock := slices.ContainsFunc(run.To.MergedProviderBlocks, func(own *configs.ProviderConfig) bool {
			return own.Name == c.Name && (run.Source != nil || own.Alias == c.Alias)
		})
		if declared || hasBlock {
			given = append(given, testProvider{c.LocalProviderConfig, run.To.LocalName(c.Name)})
		}
	}
	return given
}

// suppliesToRun reports whether a run may give its module a configuration under that name.
func (c *Call) suppliesToRun(key addrs.LocalProviderConfig) bool {
	if len(c.PassedProviders) > 0 {
		return slices.ContainsFunc(c.PassedProviders, func(p *PassedProvider) bool { return !p.InChild.Readable() || p.InChild.Names(key) })
	}
	return c.Test.Doc.Fault != nil || slices.ContainsFunc(c.Test.ProviderConfigs, func(config *configs.ProviderConfig) bool {
		return config.BadAlias || config.LocalProviderConfig == key
	})
}

// runLacks reports whether a run fails for want of a listed alias, although validate accepts its module.
// Runs without a providers map all get the same, so only the first of each module counts.
func (c *Call) runLacks(key addrs.LocalProviderConfig) bool {
	sameAsEarlier := first(c.Test.Calls, func(run *Call) bool { return run.To == c.To && len(run.PassedProviders) == 0 }) != c
	if key.Alias == "" || c.suppliesToRun(key) || len(c.PassedProviders) == 0 && sameAsEarlier {
		return false
	}
	if !slices.ContainsFunc(c.To.refsThatNeedConfig(), func(r *configs.ProviderConfigRef) bool { return r.Names(key) }) {
		return c.To.Engine == addrs.Terraform // only Terraform insists on an alias that nothing uses
	}
	return !slices.ContainsFunc(c.To.ownUndefinedConfigs(), func(u UndefinedConfig) bool { return u.LocalProviderConfig == key })
}
