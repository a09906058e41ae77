package secret

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/credential"
)

func TestEachRowHasACurrentSourceAKindAndAnOrigin(t *testing.T) {
	for _, row := range catalog.Rows(argumentsTable) {
		if len(row) != 5 || row[4] == "" || !slices.Contains([]Kind{Value, ValueViaFile, PathOrKey}, Kind(row[2])) {
			t.Fatalf("%q", row)
		}
		if name := row[1][strings.LastIndexByte(row[1], '.')+1:]; !credential.IsProviderArgument(name) {
			t.Errorf("%s would not be masked in a file that does not parse", name)
		}
		for source := range strings.SplitSeq(row[0], ",") {
			if p, _ := addrs.ParseProvider(source, addrs.Terraform); catalog.Lookup(p).Source == "" || catalog.Current(p) != source {
				t.Errorf("%s is no current source", source)
			}
		}
	}
}
