package finding

import (
	"cmp"
	"slices"
)

// A Task is something that a fix leaves to do by hand in one root.
type Task struct {
	// Root is the absolute path of the directory in which the engine is run.
	Root string
	// Reason is a sentence that says what to do, or why the command is needed.
	Reason string
	// Command is one line for a shell, or "".
	Command string
}

// JoinTasks returns each task once, grouped by root. Those of one root keep their order.
func JoinTasks(lists ...[]Task) (joined []Task) {
	seen := map[Task]bool{}
	for _, task := range slices.Concat(lists...) {
		if !seen[task] {
			seen[task] = true
			joined = append(joined, task)
		}
	}
	slices.SortStableFunc(joined, func(a, b Task) int { return cmp.Compare(a.Root, b.Root) })
	return joined
}

// Tasks returns a masked copy of some tasks.
func (m Mask) Tasks(tasks []Task) (masked []Task) {
	for _, task := range tasks {
		masked = append(masked, Task{task.Root, m.Text(task.Reason), m.Text(task.Command)})
	}
	return masked
}
