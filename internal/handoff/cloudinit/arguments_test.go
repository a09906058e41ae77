package cloudinit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
)

func TestEachRowHasACurrentSourceKnownOutcomesAndAnOrigin(t *testing.T) {
	for _, row := range catalog.Rows(argumentsTable) {
		if len(row) != 9 || row[8] == "" || !slices.Contains(row[4:8], string(Read)) {
			t.Fatalf("%q", row)
		}
		for source := range strings.SplitSeq(row[0], ",") {
			if p, _ := addrs.ParseProvider(source, addrs.Terraform); catalog.Lookup(p).Source == "" || catalog.Current(p) != source {
				t.Errorf("%s is no current source", source)
			}
		}
		for _, outcome := range row[4:8] {
			if !slices.Contains([]Outcome{Read, Refused, FailsApply, Undecodable, Ignored, OldImages}, Outcome(outcome)) {
				t.Errorf("%s: unknown outcome %q", row[1], outcome)
			}
		}
	}
}
