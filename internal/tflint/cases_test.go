package tflint_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func TestRecursivePrintsWhatTheCommandLineFindsInTheCases(t *testing.T) {
	needsProcessArguments(t)
	// tflint starts three processes for each directory, so this takes a sample. Odd strides meet both engines.
	stride := 5
	if testing.Short() {
		stride = 45
	}
	for i, c := range cases.All(t) {
		if i%stride != 0 {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			// An empty module gives the plugin a worker where tflint refuses, or does not see, all of the case's own.
			tree := open(t, block(fmt.Sprintf("engine = %q", c.Engine.Flag())), c.Files)
			tree.write(cases.Tree{"zz/main.tf": ""})
			want := slices.Sorted(slices.Values(tree.commandLine("--engine", c.Engine.Flag())))
			if o := tree.tflint("--recursive"); !slices.Equal(o.spots(), want) {
				t.Errorf("got  %q\nwant %q\n%s", o.spots(), want, o.failure())
			}
		})
	}
}
