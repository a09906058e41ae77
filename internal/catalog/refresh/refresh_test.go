package refresh

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func moved(successor string) reply {
	return ok(`{"versions": [{"version": "1.0.0"}], "warnings": ["For some users, this provider has moved to ` + successor + `. Update it."]}`)
}

func TestEveryPageOfAListingIsRead(t *testing.T) {
	f := newFixture(t, "", "")
	f.on(listing("tier", "partner", 1), listed("2", "Acme/One"))
	f.on(listing("tier", "partner", 2), listed("3", "acme/no-releases", "acme/tab\tbed"))
	f.on(listing("tier", "partner", 3), listed("null", "acme/three"))
	f.serve(inTerraform("acme/one"), inTerraform("acme/three"))
	f.on(inTerraform("acme/no-releases"), ok(`{"versions": []}`))
	report := f.run(0)
	f.expect("acme/one active - no tfapi\nacme/three active - no tfapi\n", "")
	if len(report.Notes) != 3 {
		t.Errorf("want notes on one malformed and two new names, got %q", report.Notes)
	}
}

func TestABrokenListingKeepsItsEarlierPages(t *testing.T) {
	for name, second := range map[string]reply{
		"server error": {status: http.StatusBadGateway},
		"404":          {status: http.StatusNotFound},
		"no data":      ok(`{}`),
		"endless":      listed("1"),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "acme/old active - yes docs\n", "")
			f.on(listing("tier", "partner", 1), listed("2", "acme/new"))
			f.on(listing("tier", "partner", 2), second)
			f.serve(inTerraform("acme/new"), inTerraform("acme/old"))
			f.run(1)
			f.expect("acme/new active - no tfapi\nacme/old active - yes docs,tfapi\n", "")
		})
	}
}

func TestMovesKeepEditorialColumnsAndProvenance(t *testing.T) {
	f := newFixture(t, `a/archived archived - yes docs
a/dangling active - yes docs
a/moves active - yes nixbin,docs
a/silent moved b/moves no recall
`, "")
	f.on(inTerraform("a/archived"), moved("b/moves"))
	f.on(inTerraform("a/dangling"), moved("b/absent"))
	f.on(inTerraform("a/moves"), moved("B/Moves"))
	f.serve(inTerraform("a/silent"), inTerraform("b/moves"))
	for range 2 { // the second run changes nothing
		f.run(0)
		f.expect(`a/archived archived b/moves yes docs,tfapi
a/dangling active - yes docs,tfapi
a/moves moved b/moves yes nixbin,docs,tfapi
a/silent moved b/moves no recall,tfapi
b/moves active - no tfapi
`, "")
	}
}

func TestNotFoundInOneRegistryRecordsANameInTheOther(t *testing.T) {
	f := newFixture(t,
		"hashicorp/both active - yes docs\nhashicorp/withdrawn archived - yes docs\n",
		"hashicorp/both terraform - tofureg\nhashicorp/kept opentofu acme/kept tofualias\n")
	f.on(listing("namespace", "hashicorp", 1), listed("null", "hashicorp/fresh"))
	f.on(indexPath, ok(`{"providers": [
		{"addr": {"namespace": "hashicorp", "name": "forward"}, "canonical_addr": {"namespace": "Acme", "name": "forward"}},
		{"addr": {"namespace": "acme", "name": "reverse"}, "reverse_aliases": [{"namespace": "hashicorp", "name": "reverse"}]},
		{"addr": {"namespace": "hashicorp", "name": "reverse"}, "canonical_addr": null},
		{"addr": {"namespace": "hashicorp", "name": "withdrawn"}, "canonical_addr": {"namespace": "opentofu", "name": "withdrawn"}}
	]}`))
	f.serve(inTerraform("hashicorp/both"), inTerraform("hashicorp/fresh"))
	for _, name := range []string{"both", "forward", "kept", "reverse", "withdrawn"} {
		f.serve(inOpenTofu("hashicorp/" + name))
	}
	f.run(0)
	f.expect(`hashicorp/both active - yes docs,tfapi
hashicorp/fresh active - no tfapi
hashicorp/withdrawn archived - yes docs
`, `hashicorp/forward opentofu acme/forward tfapi,tofuapi
hashicorp/fresh terraform - tfapi,tofuapi
hashicorp/kept opentofu acme/kept tofualias,tfapi,tofuapi
hashicorp/reverse opentofu acme/reverse tfapi,tofuapi
hashicorp/withdrawn opentofu - tfapi,tofuapi
`)
}

func TestASourceThatIsGoneIsReportedAndKept(t *testing.T) {
	const row = "acme/gone active - yes docs\n"
	f := newFixture(t, row, "")
	if notes := f.run(0).Notes; len(notes) != 1 || !strings.Contains(notes[0], "acme/gone is no longer served") {
		t.Errorf("notes are %q", notes)
	}
	f.expect(row, "")
}

func TestAFailedRequestLeavesItsRowsAlone(t *testing.T) {
	const provider, onlyIn = "hashicorp/x active - yes docs\n", "hashicorp/x terraform - tofureg\n"
	for name, failure := range map[string]reply{
		"server error": {status: http.StatusInternalServerError},
		"rate limit":   {status: http.StatusTooManyRequests},
		"forbidden":    {status: http.StatusForbidden},
		"not JSON":     ok("<html>"),
		"no versions":  ok(`{"errors": ["oops"]}`),
	} {
		for _, request := range []string{inTerraform("hashicorp/x"), inOpenTofu("hashicorp/x"), inTerraform("other/x")} {
			t.Run(name+request, func(t *testing.T) {
				f := newFixture(t, provider+"last/y active - yes docs\n", onlyIn)
				f.on(inTerraform("hashicorp/x"), moved("other/x"))
				f.serve(inOpenTofu("hashicorp/x"), inTerraform("other/x"), inTerraform("last/y"))
				f.on(request, failure)
				if got := f.run(1).Failures[0].Error(); !strings.Contains(got, request) {
					t.Errorf("%q does not name the request", got)
				}
				f.expect(provider+"last/y active - yes docs,tfapi\n", onlyIn)
			})
		}
	}
}

func TestAliasesSurviveAMissingIndex(t *testing.T) {
	f := newFixture(t, "", "hashicorp/x opentofu acme/x tofualias\n")
	f.on(indexPath, ok(`{}`))
	f.serve(inOpenTofu("hashicorp/x"))
	f.run(1)
	f.expect("", "hashicorp/x opentofu acme/x tofualias,tfapi,tofuapi\n")
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	f := newFixture(t, "acme/x active - yes docs\n", "")
	f.on(inTerraform("acme/x"),
		reply{status: http.StatusTooManyRequests, retryAfter: "30"},
		reply{status: http.StatusServiceUnavailable},
		reply{status: http.StatusTooManyRequests, retryAfter: "Thu, 01 Jan 2150 00:00:00 GMT"},
		ok(served))
	f.run(0)
	f.expect("acme/x active - yes docs,tfapi\n", "")
	if want := []time.Duration{30 * time.Second, 2 * firstPause, longestPause}; !slices.Equal(f.pauses, want) {
		t.Errorf("paused for %v, want %v", f.pauses, want)
	}
}

func TestNothingIsWrittenOnTheWordOfAServerThatHasNothing(t *testing.T) {
	const row = "hashicorp/x active - yes docs\n"
	f := newFixture(t, row, "")
	f.on(inTerraform(landmark))
	f.serve(inOpenTofu("hashicorp/x"))
	if _, err := f.try(); err == nil || !strings.Contains(err.Error(), "cannot be trusted") {
		t.Errorf("error is %v", err)
	}
	f.expect(row, "")
}

func TestAMalformedTableIsNamed(t *testing.T) {
	for rows, want := range map[string]string{
		"acme/x active\n":            "providers.tsv:3: 2 columns",
		"Acme/x active - yes docs\n": `providers.tsv:3: "Acme/x" is not`,
		landmarkRow:                  "providers.tsv:3: hashicorp/aws is listed twice",
	} {
		if _, err := newFixture(t, rows, "").try(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %q", err, want)
		}
	}
}

// A refresh must show in a diff as its own changes and nothing else.
func TestTheRealTablesAreWrittenBackByteForByte(t *testing.T) {
	for name, columns := range map[string][]string{"providers.tsv": providerColumns, "registries.tsv": registryColumns} {
		path := filepath.Join("..", "data", name)
		rows, err := readTable(path, columns)
		if err != nil {
			t.Fatal(err)
		}
		rows.path = filepath.Join(t.TempDir(), name)
		writeErr := rows.write()
		want, wantErr := os.ReadFile(path)
		got, gotErr := os.ReadFile(rows.path)
		if err := errors.Join(writeErr, wantErr, gotErr); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s changed or is out of order (error: %v)", name, err)
		}
	}
}

// The command is left out of every build, so only this test compiles it.
func TestCommandWritesWhatItCanAndFailsForTheRest(t *testing.T) {
	f := newFixture(t, "acme/a active - yes docs\nacme/b active - yes docs\n", "")
	f.serve(inTerraform("acme/a"))
	f.on(inTerraform("acme/b"), reply{status: http.StatusForbidden})
	output, err := exec.CommandContext(t.Context(), "go", "run", "main.go", "-dir", f.dir, "-terraform", f.registries.Terraform,
		"-opentofu", f.registries.OpenTofu, "-opentofu-index", f.registries.OpenTofuIndex).CombinedOutput()
	if err == nil || !bytes.Contains(output, []byte("acme/b/versions: 403 Forbidden")) {
		t.Errorf("error is %v, output:\n%s", err, output)
	}
	f.expect("acme/a active - yes docs,tfapi\nacme/b active - yes docs\n", "")
}
