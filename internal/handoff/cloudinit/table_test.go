package cloudinit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
)

func TestEachRowHasACurrentSourceKnownFatesAndAnOrigin(t *testing.T) {
	for row := range catalog.Rows(consumersTable) {
		if len(row) != 9 || row[8] == "" || !slices.Contains(row[4:8], string(Read)) {
			t.Fatalf("%q", row)
		}
		for source := range strings.SplitSeq(row[0], ",") {
			if p, _ := addrs.ParseProvider(source, addrs.Terraform); catalog.Lookup(p).Source == "" || catalog.Current(p) != source {
				t.Errorf("%s is no current source", source)
			}
		}
		for _, fate := range row[4:8] {
			if !slices.Contains([]Fate{Read, Refused, FailsApply, Undecodable, Ignored, OldImages}, Fate(fate)) {
				t.Errorf("%s: unknown fate %q", row[1], fate)
			}
		}
	}
}
