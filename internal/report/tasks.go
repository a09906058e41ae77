package report

import (
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
)

// writeTasks lists what is left to do by hand, root by root. The tasks must be grouped by root.
func (p Paths) writeTasks(out *strings.Builder, tasks []finding.Task, style Style) {
	const indent = 2
	for i, task := range tasks {
		if i == 0 || task.Root != tasks[i-1].Root {
			out.WriteString(style.Paint("Left to do by hand in "+EscapeLine(p.Dir(task.Root))+":", color.Bold) + "\n")
		}
		ending := "."
		if task.Command != "" {
			ending = ":"
		}
		for _, line := range style.Wrap(strings.TrimSuffix(task.Reason, ".")+ending, indent, indent) {
			out.WriteString(spaces(indent) + line + "\n")
		}
		if task.Command != "" {
			out.WriteString(spaces(2*indent) + style.Paint(EscapeLine(task.Command), color.FgGreen) + "\n")
		}
	}
}

type jsonTask struct {
	Root    string `json:"root"`
	Reason  string `json:"reason"`
	Command string `json:"command,omitempty"`
}

func (p Paths) jsonTasks(tasks []finding.Task) (list []jsonTask) {
	for _, task := range tasks {
		list = append(list, jsonTask{p.Relative(task.Root), task.Reason, task.Command})
	}
	return list
}
