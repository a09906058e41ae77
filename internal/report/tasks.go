package report

import (
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
)

// FixNotes returns what a reader should know of a finding's fix before applying it: why the trial holds it back,
// and what it asks for besides commands.
func FixNotes(f finding.Finding) (notes []string) {
	if f.FixNote != "" {
		notes = append(notes, f.FixNote)
	}
	if f.Fix == nil {
		return notes
	}
	for _, task := range f.Fix.ByHand {
		if note := sentenceOf(task); task.Command == "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

func sentenceOf(task finding.Task) string {
	if task.Command != "" {
		return strings.TrimSuffix(task.Reason, ".") + ":"
	}
	return strings.TrimSuffix(task.Reason, ".") + "."
}

// Tasks lists what is left to do by hand. Roots with the same tasks share a heading. The tasks must be grouped by root.
func (p Paths) Tasks(tasks []finding.Task, style Style) string {
	const indent = 2
	var bodies []string
	roots, body := map[string][]string{}, ""
	for i, task := range tasks {
		for _, line := range style.Wrap(sentenceOf(task), indent, 0) {
			body += spaces(indent) + line + "\n"
		}
		if task.Command != "" {
			body += spaces(2*indent) + style.Paint(EscapeLine(task.Command), color.FgGreen) + "\n"
		}
		if i+1 == len(tasks) || tasks[i+1].Root != task.Root {
			if roots[body] == nil {
				bodies = append(bodies, body)
			}
			roots[body], body = append(roots[body], p.Dir(task.Root)), ""
		}
	}
	var out strings.Builder
	for _, body := range bodies {
		for _, line := range style.Wrap("Left to do by hand in "+strings.Join(roots[body], ", ")+":", 0, 0) {
			out.WriteString(style.Paint(line, color.Bold) + "\n")
		}
		out.WriteString(body)
	}
	return out.String()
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
