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

func (m *Module) callsAndRuns() []*Call {
	calls := slices.Clip(m.Calls)
	for _, test := range m.Tests {
		calls = append(calls, test.Calls...)
	}
	return calls
}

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

// A TestConflict is a configuration of a test file that two runs need as different providers.
type TestConflict struct {
	Config addrs.LocalProviderConfig
	// Earlier is what an earlier run takes it for, and Later what Run does.
	Earlier, Later *LocalName
	Run            *Call
}

// Conflicts follows the engines: the first run to use a configuration fixes its provider,
// and only runs of the root module are held to that.
func (t *Test) Conflicts() (conflicts []TestConflict) {
	takenAs := map[addrs.LocalProviderConfig]*LocalName{}
	for _, run := range t.Calls {
		for _, given := range t.providersOf(run) {
			earlier := takenAs[given.config]
			if earlier == nil {
				takenAs[given.config] = given.as
			} else if run.Source == nil && earlier.Installable() && given.as.Installable() && earlier.Provider != given.as.Provider {
				conflicts = append(conflicts, TestConflict{given.config, earlier, given.as, run})
			}
		}
	}
	return conflicts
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
			return c.LocalProviderConfig == passed.InParent.LocalProviderConfig
		}
		if passed.InChild.Readable() && passed.InParent.Readable() && slices.ContainsFunc(blocks, isPassed) {
			given = append(given, testProvider{passed.InParent.LocalProviderConfig, run.To.ResolveLocalName(passed.InChild.Name)})
		}
	}
	if len(run.PassedProviders) > 0 {
		return given
	}
	for _, c := range blocks {
		if entry := run.To.Entry(c.Name); entry != nil && (run.Source != nil || c.Alias == "" || entry.ListsAlias(c.Alias)) {
			given = append(given, testProvider{c.LocalProviderConfig, run.To.LocalName(c.Name)})
		}
	}
	return given
}
