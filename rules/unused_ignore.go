package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

var _ = register(&Rule{
	Name:    "tfwire_unused_ignore",
	Summary: "An ignore comment names a tfwire rule that finds nothing there",
	Gravest: finding.Notice,
	Fixable: true,
	Check:   checkUnusedIgnore,
	last:    true,
})

func checkUnusedIgnore(p *Pass) {
	found := sync.OnceValue(func() map[fileLine]bool { return linesWithFindings(p.outcome.Verdicts) })
	for _, m := range p.Modules {
		if !m.Complete() {
			continue // the finding may be back once the module can be seen whole
		}
		for _, file := range m.Files {
			for _, comment := range finding.IgnoreComments(file.Doc.File) {
				for _, rule := range comment.Rules {
					hasFinding := func(line int) bool { return found()[fileLine{comment.Range.File.Path, line, rule.Name}] }
					silent := !slices.ContainsFunc(comment.Lines(), hasFinding) && !comparesWithPast(rule.Name)
					// A rule that is off, in part or whole, has not looked.
					s := m.Settings()
					isOn := s.Shows(rule.Name, finding.Notice) && !s.Rules[rule.Name].Excludes(file.Doc.File.Path)
					if silent && isOn && strings.HasPrefix(string(rule.Name), project.Name+"_") {
						p.Report(m, describeStale(comment, rule))
					}
				}
			}
		}
	}
}

type fileLine struct {
	path string
	line int
	rule finding.RuleName
}

func linesWithFindings(verdicts []Verdict) map[fileLine]bool {
	found := map[fileLine]bool{}
	for _, v := range verdicts {
		for _, at := range append([]text.Range{v.Range}, v.AlsoAt...) {
			for _, line := range finding.LinesOf(at) {
				found[fileLine{at.File.Path, line, v.Rule}] = true
			}
		}
	}
	return found
}

func describeStale(comment finding.IgnoreComment, rule finding.IgnoredRule) finding.Finding {
	f := finding.Finding{
		Severity: finding.Notice, Subject: string(rule.Name), Range: rule.Range, Label: "nothing to ignore",
		Message: fmt.Sprintf("%s finds nothing here", rule.Name),
	}
	if !slices.Contains(Names(), rule.Name) {
		f.Message = fmt.Sprintf("there is no rule %s", rule.Name)
		if meant := text.SuggestWord(string(rule.Name), Names()); meant != "" {
			f.Message += fmt.Sprintf("; the nearest is %s", meant)
		}
		return f
	}
	f.Fix = new(rewrite.Plan).DropIgnore(comment, rule).Fix("drop it from the comment", false)
	return f
}
