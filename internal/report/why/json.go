package why

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
)

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

type jsonDocument struct {
	Version int                  `json:"version"`
	Answers []jsonAnswer         `json:"answers"`
	Skipped []report.JSONSkipped `json:"skipped"`
}

type jsonAnswer struct {
	Dir    string       `json:"dir"`
	Kind   string       `json:"kind"`
	Engine addrs.Engine `json:"engine"`
	Chains []jsonChain  `json:"chains"`
}

type jsonChain struct {
	Conclusion    string       `json:"conclusion"`
	Provider      string       `json:"provider,omitempty"`
	Configuration *jsonConfig  `json:"configuration,omitempty"`
	Constraint    string       `json:"constraint,omitempty"`
	Locked        string       `json:"locked,omitempty"`
	Serves        []jsonServed `json:"serves,omitzero"`
	Steps         []jsonStep   `json:"steps"`
	Faults        []jsonFault  `json:"faults"`
}

// A Location is where a range starts. Both fields are left out of JSON if it is nowhere.
type Location struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

type jsonConfig struct {
	Name string `json:"name"`
	Location
}

type jsonServed struct {
	Address string     `json:"address"`
	Kind    servedKind `json:"kind"`
	Location
}

type jsonStep struct {
	Text string `json:"text"`
	Location
}

type jsonFault struct {
	Rule     finding.RuleName `json:"rule"`
	Severity string           `json:"severity"`
	Message  string           `json:"message"`
	Location
}

// Locate returns where a person wrote a range.
func (t Trees) Locate(r text.Range) Location {
	if r.IsZero() {
		return Location{}
	}
	r = r.Written()
	return Location{t.Result.Mask.Text(t.Paths.Relative(r.File.Path)), r.StartPosition().Line}
}

func (t Trees) jsonAnswers(answers []answer) jsonDocument {
	document := jsonDocument{Version: jsonVersion, Skipped: t.Skipped()}
	for _, a := range answers {
		dir, kind := a.describe()
		shown := jsonAnswer{Dir: t.Result.Mask.Text(t.Paths.Relative(dir)), Kind: kind, Engine: a.Module.Engine}
		for _, chain := range a.chains {
			shown.Chains = append(shown.Chains, t.jsonChain(a, chain))
		}
		document.Answers = append(document.Answers, shown)
	}
	return document
}

func (t Trees) jsonChain(a answer, chain Chain) jsonChain {
	mask, facts := t.Result.Mask.Text, chain.facts
	shown := jsonChain{
		Conclusion: mask(chain.Conclusion), Constraint: facts.constraint, Locked: mask(facts.locked),
		Steps: []jsonStep{}, Faults: []jsonFault{},
	}
	if facts.provider.Known() {
		shown.Provider = mask(facts.provider.String())
	}
	if c := facts.config; c != nil {
		shown.Configuration = &jsonConfig{mask(c.String()), t.Locate(c.Block.Header)}
	}
	if facts.serves != nil {
		shown.Serves = make([]jsonServed, len(facts.serves))
	}
	for i, s := range facts.serves {
		shown.Serves[i] = jsonServed{mask(s.address), s.kind, t.Locate(s.at)}
	}
	for _, s := range chain.Steps {
		shown.Steps = append(shown.Steps, jsonStep{mask(s.Text), t.Locate(s.Range)})
	}
	for _, f := range t.findingsOn(a, chain) {
		shown.Faults = append(shown.Faults, jsonFault{f.Rule, f.Severity.String(), f.Message, t.Locate(f.Range)})
	}
	return shown
}
