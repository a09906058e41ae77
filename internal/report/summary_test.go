package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

func TestSummaryOfARunWithFixes(t *testing.T) {
	left := sample("").Result.Findings[0]
	result := &check.Result{Findings: []finding.Finding{left, left, {Severity: finding.Notice}}, Modules: 7, Roots: 1, Engines: addrs.Engines}
	for i := range 6 {
		result.Skipped = append(result.Skipped, finding.Skipped{Path: fmt.Sprintf("/repo/%d.tf", min(i, 4)), Kind: finding.SkippedRemote})
	}
	result.Skipped = append(result.Skipped,
		finding.Skipped{Path: "/repo/\x1b[2J", Kind: finding.SkippedExcluded},
		finding.Skipped{Path: "/repo", Kind: finding.SkippedFailure, Reason: "a rule broke down"})
	repair := &check.Repair{
		Changes: text.Changes([]text.Edit{text.CreateFile("/repo/new.tf", ""), text.Replace(fileOf("old.tf", "").Range(0, 0), "x")}),
		Applied: []finding.Finding{left}, HeldBack: 2,
		Refused: []check.Refusal{{Finding: left, Reason: "cannot write /repo/a.tf: it is read-only"}},
	}
	var out strings.Builder
	must(t, Summary{Report: Report{atRepo, result}, Repair: repair}.Write(&out, Style{}))
	equal(t, out.String(), `
Applied 1 fix to 2 files: new.tf (new), old.tf.
2 errors, 1 notice left in 7 modules (1 root), judged for Terraform and
  OpenTofu.
2 fixes held back as unsafe: review with --diff --unsafe-fixes.
Not fixed: tfwire_implicit_namespace at modules/compute/main.tf:1:10: cannot
  write a.tf: it is read-only.
Not seen: a rule broke down
Not seen: excluded (1), at \x1b[2J.
Not seen: remote module not installed (6), at 0.tf and 4 more. Run "tfwire
  fetch" to get what is missing.
`)
}
