package report

import (
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

type jsonDocument struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Skipped  []jsonSkipped `json:"skipped"`
}

type jsonFinding struct {
	Rule     finding.RuleName `json:"rule"`
	Severity string           `json:"severity"`
	Message  string           `json:"message"`
	Help     string           `json:"help"`
	Range    jsonRange        `json:"range"`
	Related  []jsonRelated    `json:"related"`
	Fix      *jsonFix         `json:"fix,omitempty"`
}

type jsonRange struct {
	File  string       `json:"file"`
	Start jsonPosition `json:"start"`
	End   jsonPosition `json:"end"`
}

type jsonPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}

type jsonRelated struct {
	Message string    `json:"message"`
	Range   jsonRange `json:"range"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	Range  jsonRange `json:"range"`
	Text   string    `json:"text"`
	Create bool      `json:"create,omitempty"`
	Delete bool      `json:"delete,omitempty"`
}

type jsonSkipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (r Report) jsonDocument(m mask) jsonDocument {
	document := jsonDocument{Version: jsonVersion, Findings: []jsonFinding{}, Skipped: []jsonSkipped{}}
	for _, f := range r.Findings {
		entry := jsonFinding{
			Rule: f.Rule, Severity: f.Severity.String(), Message: m.text(f.Message), Help: m.text(f.Help),
			Range: r.jsonRange(f.Range), Related: []jsonRelated{},
		}
		for _, other := range f.Related {
			entry.Related = append(entry.Related, jsonRelated{Message: m.text(other.Message), Range: r.jsonRange(other.Range)})
		}
		if f.Fix != nil {
			fix := m.fix(*f.Fix)
			entry.Fix = &jsonFix{Title: fix.Title, Safe: fix.Safe, Edits: []jsonEdit{}}
			for _, e := range fix.Edits {
				entry.Fix.Edits = append(entry.Fix.Edits, jsonEdit{Range: r.jsonRange(e.Range), Text: e.Text, Create: e.Create, Delete: e.Delete})
			}
		}
		document.Findings = append(document.Findings, entry)
	}
	for _, skipped := range r.Skipped {
		document.Skipped = append(document.Skipped, jsonSkipped{Path: r.Relative(skipped.Path), Reason: m.text(skipped.Reason)})
	}
	return document
}

func (r Report) jsonRange(of text.Range) jsonRange {
	return jsonRange{File: r.Relative(of.File.Path), Start: jsonPosition(of.StartPosition()), End: jsonPosition(of.EndPosition())}
}
