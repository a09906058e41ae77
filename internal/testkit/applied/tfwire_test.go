package applied

import (
	"encoding/json"
	"slices"
	"strings"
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
func (t trial) check(dir string, args ...string) findings {
	t.Helper()
	output := flags.Check(t, t.engine, dir, append([]string{"--format=json"}, args...)...)
	var report struct{ Findings findings }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("check %q: %v\n%s", args, err, output)
	}
	return report.Findings
}
