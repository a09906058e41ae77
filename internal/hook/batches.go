package hook

import (
	"runtime"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
)

// findOtherBatches returns the files that other calls are given, so that each finding is reported once.
//
// pre-commit splits a list of files that is too long for one command, and does not tell the hook. The hook
// infers it from two facts: the whole list is too long, and each batch either is long or ends that list.
// Anything else, such as a few names after --files, is taken for the only call, which reports all that it finds.
func (c Call) findOtherBatches(passed []string) (map[string]bool, error) {
	whole, err := c.Change.Written()
	changed := setOf(whole)
	if err == nil && slices.ContainsFunc(passed, func(name string) bool { return !changed[name] }) {
		whole, err = c.Change.Tracked() // the run is one with --all-files
	}
	whole = c.wouldPass(whole)
	if err != nil || commandLength(whole) < longestCommand()*9/10 {
		return nil, err
	}
	if commandLength(passed) < longestCommand()/2 && passed[len(passed)-1] != whole[len(whole)-1] {
		return nil, nil
	}
	others := setOf(whole)
	for _, name := range passed {
		delete(others, name)
	}
	return others, nil
}

// LeavesToOthers reports whether another call of the same run reports a finding.
func (c Call) LeavesToOthers(f finding.Finding) bool {
	return c.isInOtherBatch(c.nameOf(f.Range.File.Path))
}

func (c Call) isInOtherBatch(name string) bool {
	return c.otherBatches[name] && !isSkipped(name) && c.standsForItsModule(name)
}

// longestCommand is the length, in bytes, at which pre-commit starts another batch.
func longestCommand() int {
	if runtime.GOOS == "windows" {
		return 30 << 10
	}
	return 128 << 10
}

func commandLength(names []string) int { return len(strings.Join(names, " ")) }
