package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A derivedTask is a task, and a word that the fix which brings it about is likely to write.
type derivedTask struct {
	finding.Task
	word string
}

// addTasks gives the fixes of a trial what their changes leave to do in each root.
func (t *trial) addTasks() {
	byRoot := map[rootKey][]finding.Finding{}
	for _, f := range t.applied() {
		f.Fix.ByHand = slices.Clip(f.Fix.ByHand) // the rule's own fix shares the list
		for key := range t.actual.after.roots().readers(f) {
			byRoot[key] = append(byRoot[key], f)
		}
	}
	for _, change := range t.actual.changes() {
		inRoot := byRoot[rootKeyOf(change.after)]
		for _, task := range tasksOf(change.before, change.after) {
			causes := finding.Filter(inRoot, func(f finding.Finding) bool {
				return slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool { return strings.Contains(e.Text, task.word) })
			})
			if len(causes) == 0 {
				causes = inRoot
			}
			for _, f := range causes {
				f.Fix.ByHand = append(f.Fix.ByHand, task.Task)
			}
		}
	}
}

func tasksOf(before, after *wiring.Root) (tasks []derivedTask) {
	if construct, outgrown := after.OutgrowsRequiredVersion(before); outgrown {
		tasks = append(tasks, derivedTask{raiseRequiredVersion(after, construct), construct.Keyword})
	}
	if after.Kind != load.Deployable {
		return tasks
	}
	add := func(reason, word string, arguments ...string) {
		tasks = append(tasks, derivedTask{finding.Task{Root: after.Dir, Reason: reason, Command: after.Command(arguments...)}, word})
	}
	for _, r := range after.ReplacedSince(before) {
		add("If a state has resources of the old provider, move them", r.New.Type, "state", "replace-provider", r.Old.String(), r.New.String())
	}
	known := before.LockGaps()
	for _, gap := range after.LockGaps() {
		switch {
		case slices.Contains(known, gap):
		case gap.Locked:
			add("Select versions that meet the new constraints", "version", "init", "-upgrade")
		default:
			add("Add the new provider to the lock file", gap.Provider.Type, "init")
		}
	}
	return tasks
}

func raiseRequiredVersion(root *wiring.Root, construct wiring.Construct) finding.Task {
	engine := root.Engine()
	reason := fmt.Sprintf("Raise required_version: %q needs %s %s or later", construct.Keyword, engine.Title(), engine.FirstWith(construct.Feature))
	return finding.Task{Root: root.Dir, Reason: reason}
}
