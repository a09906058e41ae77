package fetched

import (
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/report"
)

func TestProgressIsOneMaskedLineThatGoesAway(t *testing.T) {
	source, err := modulesource.Parse("git::https://me:s3cr3t@example.com/acme/network.git", addrs.Terraform)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	line := ProgressLine{Out: &out, Style: report.Style{Width: 60}}
	line.Clear()
	line.Show(fetch.Progress{Done: 1, Total: 3, Active: []modulesource.Source{source}})
	line.Clear()
	if want := eraseLine + "Fetching: 1 of 3 done, waiting for git::https://***@example" + eraseLine; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}
