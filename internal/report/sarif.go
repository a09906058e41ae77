package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
	"github.com/tfwire/tfwire/rules"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// fingerprintKey must change whenever what a fingerprint is made from does.
	fingerprintKey = project.Name + "/v1"
)

type sarifBuilder struct {
	paths Paths
	// seen counts the findings of each ID so far.
	seen map[finding.ID]int
}

func (r Report) sarifLog() sarifLog {
	b := sarifBuilder{paths: r.fromRepository(), seen: map[finding.ID]int{}}
	driver := sarifDriver{Name: project.Name, SemanticVersion: project.Version(), InformationURI: project.Home}
	for _, rule := range rules.All() {
		page := docs.RulePage(rule.Name)
		driver.Rules = append(driver.Rules, sarifRule{
			ID:                   rule.Name,
			ShortDescription:     sarifText{Text: rule.Summary},
			FullDescription:      sarifText{Text: rule.Summary},
			Help:                 sarifText{Text: page, Markdown: page},
			HelpURI:              project.RuleLink(string(rule.Name)),
			DefaultConfiguration: sarifConfiguration{Level: sarifLevel(rule.Gravest)},
		})
	}
	invocation := sarifInvocation{ExecutionSuccessful: true}
	for _, skipped := range r.Result.Skipped {
		severity := finding.Notice
		if skipped.Kind == finding.SkippedFailure {
			severity, invocation.ExecutionSuccessful = finding.Error, false
		}
		invocation.Notifications = append(invocation.Notifications, sarifNotification{
			Level:     sarifLevel(severity),
			Message:   sarifMessage("Not seen: " + skipped.Reason),
			Locations: []sarifLocation{{PhysicalLocation: sarifPhysicalLocation{ArtifactLocation: b.artifact(skipped.Path)}}},
		})
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = driver
	for _, f := range r.Result.Findings {
		run.Results = append(run.Results, b.result(f))
	}
	return sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}}
}

func (b sarifBuilder) result(f finding.Finding) sarifResult {
	result := sarifResult{
		RuleID:              f.Rule,
		Level:               sarifLevel(f.Severity),
		Message:             sarifMessage(strings.TrimSpace(f.Message + "\n\n" + f.Help)),
		Locations:           []sarifLocation{b.location(0, f.Range, f.Label)},
		PartialFingerprints: map[string]string{fingerprintKey: b.fingerprint(f.ID())},
	}
	for i, other := range f.FewRelated() {
		result.RelatedLocations = append(result.RelatedLocations, b.location(i+1, other.Range, other.Message))
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{b.fix(f.Fix)}
	}
	return result
}

// fingerprint names a finding across commits: a hash of its ID, and its number among the findings with that ID.
func (b sarifBuilder) fingerprint(id finding.ID) string {
	b.seen[id]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", id.Rule, b.paths.Relative(id.Path), id.Subject))
	return fmt.Sprintf("%x:%d", sum[:16], b.seen[id])
}

func (b sarifBuilder) fix(fix *finding.Fix) sarifFix {
	result := sarifFix{Description: sarifMessage(fix.Title)}
	result.Properties.Safe = fix.Safe && !fix.Masked
	for _, change := range text.Changes(fix.Edits) {
		entry := sarifChange{ArtifactLocation: b.artifact(change.Path())}
		entry.Properties.Create = change.Creates()
		for _, e := range change.Edits {
			entry.Replacements = append(entry.Replacements, sarifReplacement{regionOf(e.Range), sarifText{Text: e.Text}})
		}
		result.ArtifactChanges = append(result.ArtifactChanges, entry)
	}
	return result
}

func (b sarifBuilder) location(id int, r text.Range, message string) sarifLocation {
	physical := sarifPhysicalLocation{b.artifact(r.File.Path), regionOf(r)}
	return sarifLocation{ID: id, Message: sarifMessage(message), PhysicalLocation: physical}
}

func (b sarifBuilder) artifact(path string) sarifArtifact {
	return sarifArtifact{URI: (&url.URL{Path: b.paths.Relative(path)}).String(), URIBaseID: "%SRCROOT%"}
}

var linkEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// sarifMessage keeps a viewer from making a link of "[words](address)" in a user's text.
func sarifMessage(s string) sarifText {
	if strings.Contains(s, "](") {
		s = linkEscaper.Replace(s)
	}
	return sarifText{Text: s}
}

func regionOf(r text.Range) sarifRegion {
	start, end := r.StartPosition(), r.EndPosition()
	return sarifRegion{StartLine: start.Line, StartColumn: start.Column, EndLine: end.Line, EndColumn: end.Column}
}

func sarifLevel(severity finding.Severity) string {
	if severity == finding.Notice {
		return "note"
	}
	return severity.String()
}
