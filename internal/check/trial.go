package check

import (
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A trial is one batch of fixes, applied in memory.
type trial struct {
	*fixer
	batch []finding.Finding
	// next has the batch and its follow-ups.
	next *draft
	// actual compares all readers, with the files that the user has and under the engines that were chosen.
	actual *comparison
}

// applied returns the batch and its follow-ups.
func (t *trial) applied() []finding.Finding { return t.next.applied[len(t.current.applied):] }

func (t *trial) compare(before, after *analysis) *comparison {
	return &comparison{before: before, after: after, batch: t.batch, safe: !t.unsafe}
}

// harms compares the roots that a run lists, and only if they are unharmed the other readers of the edited files.
func (t *trial) harms() ([]harm, error) {
	listed := t.compare(t.current.analysis, t.next.analysis)
	t.actual = listed
	if found := append(listed.harms(), listed.oldReaders(t.applied())...); len(found) > 0 {
		return found, nil
	}
	steps := []func() ([]harm, error){t.inUnlistedRoots}
	if !t.unsafe {
		steps = append(steps, t.underOtherEngine, t.inFreshClone)
	}
	for _, step := range steps {
		if found, err := step(); len(found) > 0 || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// inUnlistedRoots judges the readers in fixtures, hidden directories and those that an ignore pattern matches.
func (t *trial) inUnlistedRoots() ([]harm, error) {
	of, g := pathsOf(t.applied()), t.first.graph
	isNew := func(path string) bool { return !t.onlyListedRead[path] }
	if t.request.Alone || !g.HasUnlistedModules() || !slices.ContainsFunc(of, isNew) {
		return nil, nil
	}
	// One search serves the later batches too.
	loaded, err := t.session.load(t.request, t.current.graph.Store, load.Readers{Of: t.focus, Earlier: g.Workspace, Unlisted: true})
	if err != nil {
		return nil, err
	}
	if !loaded.FoundUnlisted {
		for _, path := range t.focus {
			t.onlyListedRead[path] = true
		}
		return nil, nil
	}
	c, err := t.compareAgain(load.Readers{Of: of, Unlisted: true}, nil)
	if err != nil {
		return nil, err
	}
	t.actual = c
	return append(c.harms(), c.oldReaders(t.applied())...), nil
}

// underOtherEngine judges the roots whose engine is a guess, and which count as broken. The other engine may accept them.
func (t *trial) underOtherEngine() ([]harm, error) {
	var fixes []finding.Finding
	for _, change := range t.actual.changes() {
		if change.broken && change.before.EngineGuessed {
			fixes = append(fixes, change.fixes...)
		}
	}
	if len(fixes) == 0 {
		return nil, nil
	}
	c, err := t.compareAgain(load.Readers{Of: pathsOf(fixes), Unlisted: t.foundUnlisted(), OtherEngine: true}, nil)
	if err != nil {
		return nil, err
	}
	harms := slices.DeleteFunc(c.harms(), func(h harm) bool { return !h.causesErrors && c.onlyPutsSettingsToUse(h.root) })
	return onlyUnsafe(harms, func(h harm) string {
		return "neither the files nor the setting \"engine\" rule out " + h.root.engine.Title() + ", and there "
	}), nil
}

// onlyPutsSettingsToUse reports whether resources move only from an empty configuration to provider blocks whose settings
// served nothing. Nobody runs such a root with this engine: it would leave unused the very credentials that they wrote.
func (c *comparison) onlyPutsSettingsToUse(key rootKey) bool {
	before, after := c.before.roots().byKey[key], c.after.roots().byKey[key]
	rebindings := c.bindings.Rebindings(before, after)
	return len(rebindings) > 0 && !slices.ContainsFunc(rebindings, func(r wiring.Rebinding) bool {
		block := before.RootModule.ProviderConfig(r.After.Key)
		wasIdle := block != nil && block.HasArguments() && block.Usage() == wiring.Unused
		return r.Before.Kind != wiring.Implicit || r.After.Root != after || !wasIdle
	})
}

// inFreshClone judges the roots without the files that Git ignores.
func (t *trial) inFreshClone() ([]harm, error) {
	var ignored []string
	var fixes []finding.Finding
	byModule := map[*wiring.Module][]string{}
	for _, change := range t.actual.changes() {
		if len(change.fixes) == 0 {
			continue
		}
		known := len(ignored)
		for _, m := range change.before.Modules {
			if _, seen := byModule[m]; !seen {
				byModule[m] = ignoredFiles(t.first.graph.Workspace, m)
			}
			ignored = append(ignored, byModule[m]...)
		}
		if len(ignored) > known {
			fixes = append(fixes, change.fixes...)
		}
	}
	if len(ignored) == 0 {
		return nil, nil
	}
	c, err := t.compareAgain(load.Readers{Of: pathsOf(fixes), Unlisted: t.foundUnlisted()}, ignored)
	if err != nil {
		return nil, err
	}
	return onlyUnsafe(c.harms(), func(harm) string { return "in a fresh clone, " }), nil
}

func (t *trial) foundUnlisted() bool { return t.actual.before.graph.FoundUnlisted }

// ignoredFiles returns the files of a module that a fresh clone lacks.
func ignoredFiles(w *load.Workspace, m *wiring.Module) (paths []string) {
	if m.Installed {
		return nil
	}
	for _, file := range m.AllFiles() {
		if m.Graph.IsRemote(file.Path) {
			continue
		}
		isIgnored := w.LeftOutOfCommits
		if len(file.Doc.File.Origins) == 0 && (isIgnored(file.Path) || file.Doc.File.Path != file.Path && isIgnored(file.Doc.File.Path)) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// onlyUnsafe is for the harms in a world that may not be the user's. They are no reason to drop a fix.
func onlyUnsafe(harms []harm, where func(harm) string) []harm {
	for i, h := range harms {
		harms[i].condition, harms[i].causesErrors = where(h), false
	}
	return harms
}

// compareAgain analyses other readers, or the same in another way, before and after the batch.
func (t *trial) compareAgain(readers load.Readers, absent []string) (*comparison, error) {
	before, err := t.analyseReaders(t.current.graph.Store.Without(absent), readers)
	if err != nil {
		return nil, err
	}
	after, err := t.analyseReaders(t.next.graph.Store.Without(absent), readers)
	return t.compare(before, after), err
}

// pathsOf returns what must be loaded with all its readers to judge some findings and their fixes, sorted.
func pathsOf(findings []finding.Finding) (paths []string) {
	for _, f := range findings {
		paths = append(paths, f.Dir, f.Range.File.Path)
		for _, e := range f.Fix.Edits {
			paths = append(paths, e.Path())
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
