package applied

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

const (
	strandedRule  = "tfwire_stranded_resource"
	relocatedRule = "tfwire_relocated_resource"
)

type finding struct {
	Rule, Message, Help string
	Fix                 *struct{ Title string }
}

type findings []finding

func (all findings) of(rule string) findings {
	return slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return f.Rule != rule })
}

// failing returns the findings that say that the plan will fail.
func (all findings) failing() findings {
	return slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return !strings.Contains(f.Help, "plan will fail") })
}

// resources returns those that the messages name, and whether a message leaves some out.
func (all findings) resources() (named resources, cut bool) {
	named = resources{}
	for _, f := range all {
		named.add(f.Message)
		cut = cut || strings.Contains(f.Message, "such as")
	}
	return named, cut
}

func (all findings) String() (text string) {
	for _, f := range all {
		text += f.Rule + ": " + f.Message + "\n"
	}
	return text
}

// check runs tfwire check in a directory, and returns its findings.
func (t trial) check(dir string, flags ...string) findings {
	t.Helper()
	program := *binary
	if program == "" {
		program = tools.Tfwire(t)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append([]string{"check", "--format=json", "--engine=" + t.engine.Flag()}, flags...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	// Git sets variables for a hook that would lead to another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	output, err := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	var report struct{ Findings findings }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return report.Findings
}
