package check

import (
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
)

// maxVerifyTrials bounds what a run that fixes nothing spends on trying fixes.
const maxVerifyTrials = 40

// verify makes the fixes of findings say what Fix would do: it drops the harmful ones,
// marks as unsafe those that proved so or could not be tried, and tidies their edits.
func (s *Session) verify(request Request, a *analysis, findings []finding.Finding) {
	if !slices.ContainsFunc(findings, hasFix) {
		return
	}
	x := s.newFixer(request, FixOptions{Unsafe: true}, a)
	x.trials = maxVerifyTrials
	var err error
	if x.editsMore(findings) {
		err = x.widen()
	}
	// Another caller of an edited module may call for another fix, or for none.
	offered := map[occurrence]*finding.Fix{}
	if err == nil {
		for _, f := range x.current.shown {
			offered[occurrenceOf(f)] = f.Fix
		}
		err = x.run()
	}
	for i, f := range findings {
		id, fix := identityOf(f), offered[occurrenceOf(f)]
		if _, refused := x.refused[id]; refused || err != nil || f.Fix == nil || fix == nil {
			findings[i].Fix = nil
			continue
		}
		findings[i].Fix = &finding.Fix{Title: fix.Title, Safe: fix.Safe && !x.demoted[id] && x.fixed[id] > 0}
		for _, change := range tidy(a.graph.Store, fix.Edits) {
			findings[i].Fix.Edits = append(findings[i].Fix.Edits, change.Edits...)
		}
	}
}

// An occurrence names a finding in one state of the files.
type occurrence struct {
	identity
	start int
}

func occurrenceOf(f finding.Finding) occurrence { return occurrence{identityOf(f), f.Range.Start} }
