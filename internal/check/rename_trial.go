package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// The rules whose findings the steps after a rename may end.
const (
	lockFileRule finding.RuleName = "tfwire_lock_file"
	strandedRule finding.RuleName = "tfwire_stranded_resource"
)

// try judges each root of the search with and without the renamed files.
func (x *search) try(renaming Renaming, renamed vfs.Overlay) (result *Result, err error) {
	left := map[rootKey]bool{}
	for _, root := range x.roots.All {
		left[rootKeyOf(root)] = !x.roots.Hides(root.Dir)
	}
	for _, e := range append([]addrs.Engine{""}, x.otherEngines...) {
		c := &comparison{}
		if c.before, err = x.session.analyseOnly(x.under(e), x.store, x.readers); err != nil {
			return nil, err
		}
		if c.after, err = x.session.analyseOnly(x.under(e), x.store.With(renamed), x.readers); err != nil {
			return nil, err
		}
		if failures := slices.Concat(c.before.outcome.Failures, c.after.outcome.Failures); len(failures) > 0 {
			return nil, fmt.Errorf("it cannot be tried, through a fault in tfwire: %s", failures[0])
		}
		mask := finding.NewMask(slices.Concat(x.request.Secrets, c.before.outcome.Secrets, c.after.outcome.Secrets))
		if result == nil {
			result = &Result{Repository: x.selected.Repository, Graph: c.before.graph, Mask: mask}
			for _, skipped := range x.selected.Skipped {
				skipped.Reason = mask.Text(skipped.Reason)
				result.Skipped = append(result.Skipped, skipped)
			}
		}
		had, has := faultsByRoot(c.before, renaming), faultsByRoot(c.after, renaming)
		for _, change := range c.changes() {
			key := rootKeyOf(change.after)
			if !left[key] {
				continue
			}
			left[key] = false
			added := addedFault(had[key], has[key])
			if e != "" && len(had[key]) > 0 {
				added = nil // nobody runs the root with an engine that refuses it
			}
			tasks, err := c.review(renaming, change, added)
			if err != nil {
				return nil, errors.New(mask.Text(err.Error()))
			}
			if e == "" {
				result.ByHand = append(result.ByHand, c.namingEngine(key, tasks)...)
			}
		}
	}
	return result, nil
}

// namingEngine tells apart the tasks of a directory that is judged for both engines.
func (c *comparison) namingEngine(key rootKey, tasks []finding.Task) []finding.Task {
	if c.after.roots().byKey[rootKey{key.dir, key.engine.Other(), key.branch}] != nil {
		for i := range tasks {
			tasks[i].Reason = "Under " + key.engine.Title() + ": " + tasks[i].Reason
		}
	}
	return tasks
}

func (c *comparison) review(renaming Renaming, change rootChange, added *rules.Verdict) ([]finding.Task, error) {
	root := c.after.relative(change.after.Dir)
	switch {
	case added != nil && added.Rule == strandedRule:
		return nil, fmt.Errorf("the state of the root %q has resources without a block that need the old name; apply first", root)
	case added != nil:
		refusal := fmt.Sprintf("it would cause an error in the root %q: %s: %s [%s]", root, c.after.relative(added.Range.File.Path), added.Message, added.Rule)
		if slices.ContainsFunc(c.before.outcome.Verdicts, func(v rules.Verdict) bool {
			return v.ID() == added.ID() && v.Severity < finding.Error && v.Fix != nil
		}) {
			refusal += ". That is a warning so far, and tfwire check has a fix for it; apply that first"
		}
		return nil, errors.New(refusal)
	case unparsed(change.after) > unparsed(change.before), change.after.RootModule.Incomplete && !change.before.RootModule.Incomplete:
		return nil, fmt.Errorf("the files of the root %q could not be read afterwards", root)
	}
	tasks, err := renaming.Review(change.before, change.after, c.bindings.Rebindings(change.before, change.after))
	if construct, outgrown := change.after.OutgrowsRequiredVersion(change.before); outgrown {
		tasks = append(tasks, raiseRequiredVersion(change.after, construct))
	}
	return tasks, err
}

// faultsByRoot returns the errors, shown or not, and the stranded resources that no printed step would mend.
func faultsByRoot(a *analysis, renaming Renaming) map[rootKey][]*rules.Verdict {
	faults := map[rootKey][]*rules.Verdict{}
	for i, v := range a.outcome.Verdicts {
		if v.Severity == finding.Error && v.Rule != lockFileRule || v.Rule == strandedRule && renaming.KeepsState() {
			for _, root := range v.Roots {
				faults[rootKeyOf(root)] = append(faults[rootKeyOf(root)], &a.outcome.Verdicts[i])
			}
		}
	}
	return faults
}

// addedFault returns a fault of a rule that has more faults than before, or nil. It counts by rule, since a fault's ID
// may hold the renamed name and so change. Among the faults of such a rule it prefers one with a new ID.
func addedFault(had, has []*rules.Verdict) *rules.Verdict {
	growth, known := map[finding.RuleName]int{}, map[finding.ID]bool{}
	for _, v := range had {
		growth[v.Rule]--
		known[v.ID()] = true
	}
	for _, v := range has {
		growth[v.Rule]++
	}
	var added *rules.Verdict
	for _, v := range has {
		if growth[v.Rule] > 0 && (added == nil || known[added.ID()]) {
			added = v
		}
	}
	return added
}
