package report

import "github.com/tfwire/tfwire/internal/finding"

// A gitlabIssue is one element of a GitLab Code Quality report.
type gitlabIssue struct {
	Description string           `json:"description"`
	CheckName   finding.RuleName `json:"check_name"`
	// GitLab keeps one issue for each fingerprint, and calls it new if the target branch's report lacks it.
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    gitlabLocation `json:"location"`
}

type gitlabLocation struct {
	Path  string      `json:"path"`
	Lines gitlabLines `json:"lines"`
}

type gitlabLines struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

var gitlabSeverities = map[finding.Severity]string{finding.Error: "critical", finding.Warning: "major", finding.Notice: "info"}

func (r Report) gitlabIssues() []gitlabIssue {
	paths, fingerprints := r.fromRepository(), r.fingerprints()
	issues := []gitlabIssue{}
	for _, f := range r.Result.Findings {
		issues = append(issues, gitlabIssue{
			Description: Escape(f.Message),
			CheckName:   f.Rule,
			Fingerprint: fingerprints.next(f),
			Severity:    gitlabSeverities[f.Severity],
			Location: gitlabLocation{
				Path:  paths.Relative(f.Range.File.Path),
				Lines: gitlabLines{Begin: f.Range.StartPosition().Line, End: f.Range.EndPosition().Line},
			},
		})
	}
	return issues
}
