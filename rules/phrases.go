package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

func related(r text.Range, format string, args ...any) finding.Related {
	return finding.Related{Message: fmt.Sprintf(format, args...), Range: r}
}

// list joins items for a sentence: "a, b and c".
func list[T any](items []T, conjunction string) string {
	const most = 8
	words := make([]string, 0, len(items))
	for _, item := range items[:min(len(items), most)] {
		words = append(words, fmt.Sprint(item))
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("%d more", len(items)-most))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// describe names a module by its directory, or a remote one by its source and version.
func describe(m *wiring.Module) string {
	if name := m.RemoteName(); name != "" {
		return name
	}
	if m.Dir == m.Graph.Repository {
		return "the top module"
	}
	return m.Graph.FromTop(m.Dir)
}

// newUserDataHelp says why a fix that changes the user data of a running machine is unsafe.
const newUserDataHelp = "New user data may restart or replace the machine, so read the plan."

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), isEmpty), "\n")
}

func isEmpty(s string) bool { return s == "" }

// errorIf keeps the promise of the severities: an error is what the engine refuses at init or validate.
func errorIf(refused bool) finding.Severity {
	if refused {
		return finding.Error
	}
	return finding.Warning
}

// describeParseFault returns the finding for a file that does not parse.
func describeParseFault(p *Pass, file configs.ParsedFile) (f finding.Finding, faulty bool) {
	fault, outside := p.ParseFault(file)
	if fault == nil {
		return f, false
	}
	f = finding.Finding{Severity: finding.Error, Message: fault.Message, Help: fault.Detail, Range: fault.Range}
	if outside {
		f.Message = "the file is a link out of the repository, to something that does not parse"
	}
	return f, true
}

// exampleLines matches a run of the indented lines by which a help text shows code.
var exampleLines = regexp.MustCompile(`(?m)^  .*(\n  .*)*`)

// withExamplesAsJSON rewrites the examples of a help text for a file in JSON syntax. Commands stay as they are.
func withExamplesAsJSON(help string) string {
	return exampleLines.ReplaceAllStringFunc(help, func(example string) string {
		if converted, isHCL := rewrite.ExampleAsJSON(example); isHCL {
			return "  " + strings.ReplaceAll(converted, "\n", "\n  ")
		}
		return example
	})
}

// stateCommand shows a state command for addresses in a module, as one of the module's roots has them.
func stateCommand(m *wiring.Module, verb string, addresses ...string) string {
	root, prefix := m.Roots[0], "module.CALL."
	if len(m.Callers) == 0 {
		prefix = ""
	}
	arguments := []string{"state", verb}
	for _, address := range addresses {
		arguments = append(arguments, prefix+address)
	}
	return root.Command(arguments...)
}
