package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// fingerprintKey must change whenever what a fingerprint is made from does.
	fingerprintKey = project.Name + "/v1"
)

type sarifBuilder struct {
	top  string
	mask mask
	// seen counts the findings of each identity so far.
	seen map[string]int
}

func (r Report) sarifLog(m mask) sarifLog {
	b := sarifBuilder{top: r.top(), mask: m, seen: map[string]int{}}
	driver := sarifDriver{Name: project.Name, SemanticVersion: project.Version(), InformationURI: project.Home}
	for _, rule := range r.Rules {
		driver.Rules = append(driver.Rules, sarifRule{
			ID:                   rule.Name,
			ShortDescription:     sarifText{Text: rule.Summary},
			FullDescription:      sarifText{Text: rule.Summary},
			Help:                 sarifText{Text: cmp.Or(rule.Page, rule.Summary), Markdown: rule.Page},
			HelpURI:              project.RuleLink(string(rule.Name)),
			DefaultConfiguration: sarifConfiguration{Level: sarifLevel(rule.Gravest)},
		})
	}
	invocation := sarifInvocation{ExecutionSuccessful: true}
	for _, skipped := range r.Skipped {
		severity := finding.Notice
		if skipped.Kind == finding.SkippedFailure {
			severity, invocation.ExecutionSuccessful = finding.Error, false
		}
		invocation.Notifications = append(invocation.Notifications, sarifNotification{
			Level:     sarifLevel(severity),
			Message:   b.message("Not seen: " + skipped.Reason),
			Locations: []sarifLocation{{PhysicalLocation: sarifPhysicalLocation{ArtifactLocation: b.artifact(skipped.Path)}}},
		})
	}
	run := sarifRun{Tool: sarifTool{driver}, Invocations: []sarifInvocation{invocation}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	for _, f := range r.Findings {
		run.Results = append(run.Results, b.result(f))
	}
	return sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}}
}

func (b sarifBuilder) result(f finding.Finding) sarifResult {
	result := sarifResult{
		RuleID:              f.Rule,
		Level:               sarifLevel(f.Severity),
		Message:             b.message(strings.TrimSpace(f.Message + "\n\n" + f.Help)),
		Locations:           []sarifLocation{b.location(0, f.Range, f.Label)},
		PartialFingerprints: map[string]string{fingerprintKey: b.fingerprint(f)},
	}
	for i, other := range f.FewRelated() {
		result.RelatedLocations = append(result.RelatedLocations, b.location(i+1, other.Range, other.Message))
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{b.fix(b.mask.fix(*f.Fix))}
	}
	return result
}

// fingerprint names a finding across commits. Those that only their place tells apart are numbered.
func (b sarifBuilder) fingerprint(f finding.Finding) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", f.Rule, relative(b.top, f.Range.File.Path), f.Subject))
	identity := fmt.Sprintf("%x", sum[:16])
	b.seen[identity]++
	return fmt.Sprintf("%s:%d", identity, b.seen[identity])
}

func (b sarifBuilder) fix(fix finding.Fix) sarifFix {
	result := sarifFix{Description: b.message(fix.Title), Properties: sarifFixProperties{Safe: fix.Safe}}
	for _, change := range text.Changes(fix.Edits) {
		entry := sarifChange{ArtifactLocation: b.artifact(change.Path()), Properties: sarifChangeProperties{Create: change.Creates(), Delete: change.Deletes()}}
		for _, e := range change.Edits {
			entry.Replacements = append(entry.Replacements, sarifReplacement{DeletedRegion: regionOf(e.Range), InsertedContent: sarifText{Text: e.Text}})
		}
		result.ArtifactChanges = append(result.ArtifactChanges, entry)
	}
	return result
}

func (b sarifBuilder) location(id int, r text.Range, message string) sarifLocation {
	return sarifLocation{ID: id, Message: b.message(message), PhysicalLocation: sarifPhysicalLocation{ArtifactLocation: b.artifact(r.File.Path), Region: regionOf(r)}}
}

func (b sarifBuilder) artifact(path string) sarifArtifact {
	return sarifArtifact{URI: (&url.URL{Path: relative(b.top, path)}).String(), URIBaseID: "%SRCROOT%"}
}

var linkEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// message keeps a viewer from making a link of "[words](address)" in a user's text.
func (b sarifBuilder) message(s string) sarifText {
	if s = b.mask.text(s); strings.Contains(s, "](") {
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
