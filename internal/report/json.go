package report

import (
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

type jsonDocument struct {
	Version     int           `json:"version"`
	Findings    []jsonFinding `json:"findings"`
	Skipped     []JSONSkipped `json:"skipped"`
	ByHand      []jsonTask    `json:"by_hand,omitempty"`
	OldFindings *int          `json:"old_findings,omitempty"`
}

type jsonFinding struct {
	Rule     finding.RuleName `json:"rule"`
	Severity string           `json:"severity"`
	Message  string           `json:"message"`
	Help     string           `json:"help"`
	Range    jsonRange        `json:"range"`
	Related  []jsonRelated    `json:"related"`
	Fix      *jsonFix         `json:"fix,omitempty"`
	FixNote  string           `json:"fix_note,omitempty"`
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
	Title  string     `json:"title"`
	Safe   bool       `json:"safe"`
	Edits  []jsonEdit `json:"edits"`
	ByHand []jsonTask `json:"by_hand,omitempty"`
}

type jsonEdit struct {
	Range  jsonRange `json:"range"`
	Text   string    `json:"text"`
	Create bool      `json:"create,omitempty"`
	// Delete is part of the format, but no fix deletes a file.
	Delete bool `json:"delete,omitempty"`
}

// JSONSkipped is something that a run could not see.
type JSONSkipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// JSONSkipped returns a list that is never nil.
func (p Paths) JSONSkipped(all []finding.Skipped) []JSONSkipped {
	list := make([]JSONSkipped, len(all))
	for i, skipped := range all {
		list[i] = JSONSkipped{p.Relative(skipped.Path), skipped.Reason}
	}
	return list
}

func (r Report) jsonDocument() jsonDocument {
	document := jsonDocument{Version: jsonVersion, Findings: []jsonFinding{}, Skipped: r.JSONSkipped(r.Result.Skipped)}
	for _, f := range r.Result.Findings {
		entry := jsonFinding{
			Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message, Help: f.Help,
			Range: r.jsonRange(f.Range), Related: []jsonRelated{}, FixNote: f.FixNote,
		}
		for _, other := range f.Related {
			entry.Related = append(entry.Related, jsonRelated{other.Message, r.jsonRange(other.Range)})
		}
		if fix := f.Fix; fix != nil {
			entry.Fix = &jsonFix{Title: fix.Title, Safe: fix.Safe && !fix.Masked, Edits: []jsonEdit{}}
			entry.Fix.ByHand = r.jsonTasks(fix.ByHand)
			for _, e := range fix.Edits {
				entry.Fix.Edits = append(entry.Fix.Edits, jsonEdit{Range: r.jsonRange(e.Range), Text: e.Text, Create: e.Create})
			}
		}
		document.Findings = append(document.Findings, entry)
	}
	document.ByHand = r.jsonTasks(r.Result.ByHand)
	if r.Result.OnlyNew {
		document.OldFindings = &r.Result.LeftOut
	}
	return document
}

func (r Report) jsonRange(of text.Range) jsonRange {
	return jsonRange{r.Relative(of.File.Path), jsonPosition(of.StartPosition()), jsonPosition(of.EndPosition())}
}
