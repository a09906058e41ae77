package diff

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/secret"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

type builder struct {
	paths report.Paths
	mask  finding.Mask
}

// New returns what has changed for the roots in or below a directory, and for those that call a module there.
// The result must have a base.
func New(r report.Report, dir string) *Diff {
	past := r.Result.History
	defer past.Base.Close()
	coverage := past.Coverage(r.Result.Graph, dir)
	compared := slices.DeleteFunc(slices.Clone(past.Roots), func(root *history.Root) bool {
		return root.Before == nil || !coverage.Roots[root.After.Dir]
	})
	b := builder{r.Paths, withEarlierSecrets(r.Result.Mask, compared)}
	d := &Diff{
		Version: jsonVersion, Base: Base{b.mask.Text(past.Base.Name), past.Base.Commit}, Compared: len(coverage.Roots),
		Complete: len(coverage.Roots) > 0, Roots: b.roots(compared), Skipped: []Skipped{}, mask: b.mask,
	}
	skipped := slices.Concat(relevant(r.Result.Skipped, compared), coverage.Skipped)
	for _, s := range skipped {
		d.Skipped = append(d.Skipped, Skipped{b.path(s.Path), b.mask.Text(s.Reason)})
		d.Complete = d.Complete && s.Kind == finding.SkippedExcluded
	}
	for _, sentence := range r.NotSeen(skipped) {
		d.notSeen = append(d.notSeen, b.mask.Text(sentence))
	}
	return d
}

// withEarlierSecrets adds the credentials of the base, since the change may be what deletes them.
func withEarlierSecrets(mask finding.Mask, roots []*history.Root) finding.Mask {
	secrets, seen := mask.Secrets(), map[*wiring.Module]bool{}
	for _, root := range roots {
		for _, m := range root.Before.Modules {
			if !seen[m] {
				found, _ := secret.In(m)
				secrets, seen[m] = append(secrets, found...), true
			}
		}
	}
	return finding.NewMask(secrets)
}

// relevant leaves out what has no state, and the remote modules of roots that the change does not reach.
func relevant(all []finding.Skipped, roots []*history.Root) []finding.Skipped {
	reached := map[string]bool{}
	for _, root := range roots {
		reached[root.After.Dir] = true
		for _, m := range root.After.Modules {
			reached[m.Dir] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s finding.Skipped) bool {
		if s.Kind == finding.SkippedRemote || s.Kind == finding.SkippedUnfetchable {
			return !reached[s.Path] && !reached[filepath.Dir(s.Path)]
		}
		return s.Kind == finding.SkippedSnippets || s.Kind == finding.SkippedTemplate
	})
}

func (b builder) path(path string) string { return b.mask.Text(b.paths.Relative(path)) }

// roots has a root that is judged for both engines only once, unless the changes differ.
func (b builder) roots(compared []*history.Root) []Root {
	versions := map[string][]Root{}
	for _, root := range compared {
		versions[root.After.Dir] = append(versions[root.After.Dir], b.root(root))
	}
	roots := []Root{}
	for _, each := range versions {
		if len(each) == 1 || sameChanges(each[0], each[1]) {
			each, each[0].Engine = each[:1], ""
		}
		roots = append(roots, each...)
	}
	roots = slices.DeleteFunc(roots, func(root Root) bool { return len(root.Changes)+len(root.Providers) == 0 })
	slices.SortFunc(roots, func(x, y Root) int {
		return cmp.Or(cmp.Compare(x.rank(), y.rank()), cmp.Compare(x.Dir, y.Dir), cmp.Compare(x.Engine, y.Engine))
	})
	return roots
}

// rank is that of the root's gravest change.
func (r Root) rank() int {
	if len(r.Changes) == 0 {
		return len(effects)
	}
	return r.Changes[0].rank
}

// sameChanges reports whether two roots differ in no more than their names. DeepEqual visits what the sets of
// resources share only once.
func sameChanges(x, y Root) bool {
	return reflect.DeepEqual(x.Changes, y.Changes) && reflect.DeepEqual(x.Providers, y.Providers)
}

func (b builder) root(root *history.Root) Root {
	e := root.After.Engine()
	shown := Root{Dir: b.path(root.After.Dir), Engine: e, Changes: []Change{}, Providers: []ProviderChange{}}
	for _, c := range root.Changes {
		shown.Changes = append(shown.Changes, b.change(c))
	}
	slices.SortStableFunc(shown.Changes, func(x, y Change) int {
		first, second := x.Cause[0], y.Cause[0]
		return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(first.File, second.File), cmp.Compare(first.Line, second.Line))
	})
	for _, p := range root.ProviderChanges() {
		shown.Providers = append(shown.Providers, ProviderChange{b.provider(p.Before, e), b.provider(p.After, e)})
	}
	return shown
}

func (b builder) change(c *history.Change) Change {
	rank := slices.IndexFunc(effects, func(e effect) bool { return e.is == c.Effect })
	shown := Change{
		Effect: effects[rank].name, Deleted: c.Orphans, ResourceCount: c.Resources.Blocks, CallCount: c.Resources.Calls,
		rank: rank, resources: c.Resources,
	}
	for _, at := range append([]text.Range{c.At}, c.AlsoAt...) {
		written := at.Written()
		shown.Cause = append(shown.Cause, Line{b.path(written.File.Path), written.StartPosition().Line})
	}
	from, to := describePlaces(c)
	shown.Before = b.binding(c.Before, from, c.Root.Engine())
	if c.After != nil && c.Loss != history.InstanceGone {
		shown.After = new(b.binding(c.After, to, c.Root.Engine()))
	}
	return shown
}

func describePlaces(c *history.Change) (from, to string) {
	if c.Effect == history.Stranded {
		if c.Loss == history.SettingsGone {
			to = c.After.Place().Describe()
		}
		return c.Before.Place().Describe(), to
	}
	from, to = c.From.Describe(), c.To.Describe()
	if from == to && c.Places.Relation != place.Same && len(c.Places.Differences) > 0 {
		return c.Places.Sides() // they differ in something that is not shown, such as a credential
	}
	return from, to
}

func (b builder) binding(c *history.Config, where string, e addrs.Engine) Binding {
	shown := Binding{
		Configuration: b.mask.Text(c.String()), Source: b.mask.Text(c.Key.Provider.Source(e)), Place: b.mask.Text(where),
	}
	if c.InChild() {
		shown.Module = b.path(c.Module.Dir)
	}
	return shown
}

func (b builder) provider(p *history.Required, e addrs.Engine) *Provider {
	if p == nil {
		return nil
	}
	return &Provider{b.mask.Text(p.Provider.Source(e)), b.mask.Text(p.Constraint), b.mask.Text(p.Locked)}
}
