package estate_test

import (
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
)

func TestEstatesHaveTheFaultsThatTheyClaim(t *testing.T) {
	for name, want := range map[string]struct {
		tree            cases.Tree
		modules, faults int
	}{
		"estate": {estate.Generate(200), 201, estate.Faults(200)},
		"ladder": {estate.Ladder(40, 2), 41, 1},
	} {
		dir := cases.Unpack(t, want.tree)
		result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}})
		if err != nil {
			t.Fatal(err)
		}
		if result.Modules != want.modules || len(result.Findings) != want.faults {
			t.Errorf("%s: %d modules with %v", name, result.Modules, result.Findings)
		}
	}
}
