package check

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/wiring"
)

// tasksBetween returns what a change of the files leaves to do in the state and the lock file of each root.
func tasksBetween(before, after *analysis) (tasks []finding.Task) {
	earlier := map[rootKey]*wiring.Root{}
	for _, root := range before.graph.Roots {
		earlier[rootKeyOf(root)] = root
	}
	for _, root := range after.graph.Roots {
		if old := earlier[rootKeyOf(root)]; old != nil {
			tasks = append(tasks, tasksOf(old, root)...)
		}
	}
	return tasks
}

func tasksOf(before, after *wiring.Root) (tasks []finding.Task) {
	if after.Kind != load.Deployable {
		return nil
	}
	program := after.Engine().Command()
	if after.Unit != nil {
		program = "terragrunt run --"
	}
	add := func(reason, arguments string) {
		tasks = append(tasks, finding.Task{Root: after.Dir, Reason: reason, Command: program + " " + arguments})
	}
	for _, replaced := range after.ReplacedSince(before) {
		add("Move the resources of each state to their new provider", fmt.Sprintf("state replace-provider %s %s", replaced.Old, replaced.New))
	}
	was, is := before.LockGaps(), after.LockGaps()
	isNew := func(gap wiring.LockGap) bool { return !slices.Contains(was, gap) }
	isNewAndLocked := func(gap wiring.LockGap) bool { return isNew(gap) && gap.Locked }
	if slices.ContainsFunc(is, isNewAndLocked) {
		add("Select versions that meet the new constraints", "init -upgrade")
	} else if slices.ContainsFunc(is, isNew) {
		add("Add the new provider to the lock file", "init")
	}
	return tasks
}
