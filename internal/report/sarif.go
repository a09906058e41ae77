package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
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
	// lineHashKey is the only fingerprint that GitHub reads.
	lineHashKey = "primaryLocationLineHash"
)

type sarifBuilder struct {
	paths        Paths
	mask         finding.Mask
	fingerprints fingerprints
	lineHashes   map[*text.File][]lineHash
	// taken holds the lines whose hash a result already has.
	taken map[ruleAtLine]bool
}

type ruleAtLine struct {
	rule finding.RuleName
	path string
	line int
}

func (r Report) sarifLog() sarifLog {
	b := sarifBuilder{
		paths: r.fromRepository(), mask: r.Result.Mask, fingerprints: r.fingerprints(),
		lineHashes: map[*text.File][]lineHash{}, taken: map[ruleAtLine]bool{},
	}
	driver := sarifDriver{Name: project.Name, SemanticVersion: project.Version(), InformationURI: project.Home}
	for _, rule := range rules.All() {
		page := withAbsoluteLinks(rule.Name)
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
	fingerprint := b.fingerprints.next(f)
	result := sarifResult{
		RuleID:              f.Rule,
		Level:               sarifLevel(f.Severity),
		Message:             sarifMessage(f.Message),
		Locations:           []sarifLocation{b.location(0, f.Range, f.Label)},
		PartialFingerprints: map[string]string{fingerprintKey: fingerprint, lineHashKey: cmp.Or(b.lineHash(f), fingerprint)},
	}
	for i, other := range f.FewRelated() {
		related := b.location(i+1, other.Range, other.Message)
		result.RelatedLocations = append(result.RelatedLocations, related)
		// GitHub shows a related location only where the message links to it.
		place := braceDoubler.Replace(linkEscaper.Replace(b.paths.Line(other.Range)))
		result.Message.Text += fmt.Sprintf("\n\n[%s](%d): %s", place, related.ID, related.Message.Text)
	}
	if f.Help != "" {
		result.Message.Text += "\n\n" + sarifMessage(strings.TrimSpace(f.Help)).Text
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{b.fix(f.Fix)}
	}
	return result
}

// lineHash returns GitHub's hash of a finding's line. It returns "" if that would merge two findings into one alert,
// or if it covers a credential, which could then be guessed from it.
func (b sarifBuilder) lineHash(f finding.Finding) string {
	file, line := f.Range.File, f.Range.StartPosition().Line
	if b.lineHashes[file] == nil {
		b.lineHashes[file] = lineHashes(file)
	}
	hash, key := b.lineHashes[file][line-1], ruleAtLine{f.Rule, file.Path, line}
	if b.taken[key] || len(b.mask.InRange(hash.covers)) > 0 {
		return ""
	}
	b.taken[key] = true
	return hash.value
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

var (
	linkEscaper  = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	braceDoubler = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifMessage keeps a viewer from making a link of "[words](address)" in a user's text,
// and from taking braces for a placeholder.
func sarifMessage(s string) sarifText {
	if strings.Contains(s, "](") {
		s = linkEscaper.Replace(s)
	}
	return sarifText{Text: braceDoubler.Replace(s)}
}

// relativeLink matches the target of a Markdown link that has no scheme: a page, a heading, or both.
var relativeLink = regexp.MustCompile(`\]\(([\w./-]+\.md)?(#[\w-]+)?\)`)

// withAbsoluteLinks returns a rule's page for a viewer that shows it away from the other pages.
func withAbsoluteLinks(rule finding.RuleName) string {
	return relativeLink.ReplaceAllStringFunc(docs.RulePage(rule), func(link string) string {
		parts := relativeLink.FindStringSubmatch(link)
		page := path.Join("docs/rules", cmp.Or(parts[1], string(rule)+".md"))
		return "](" + project.Link(page) + parts[2] + ")"
	})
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
