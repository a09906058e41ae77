// Package diff shows what a change does to the configuration and the place of each resource, and to each provider:
// as text, JSON and Markdown.
package diff

import (
	"io"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/report"
)

// Markdown is for a comment on a pull request.
const Markdown report.Format = "markdown"

// Formats lists the formats of a Diff.
var Formats = []report.Format{report.Text, report.JSON, Markdown}

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

// A Diff is what every format shows. Its texts quote users' files: they are masked, and each format escapes them.
type Diff struct {
	Version int  `json:"version"`
	Base    Base `json:"base"`
	// Compared counts the roots, with or without a change.
	Compared int `json:"roots_compared"`
	// Complete is set if there was a root to compare, and nothing is skipped but what the user excludes.
	Complete bool `json:"complete"`
	// Roots has those with a change, the gravest first.
	Roots   []Root    `json:"roots"`
	Skipped []Skipped `json:"skipped"`

	// notSeen is Skipped in a few sentences.
	notSeen []string
	mask    finding.Mask
}

// A Base is the revision that was asked for, and its merge base with HEAD.
type Base struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
}

// Skipped is something that could not be seen or compared.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Root is what has changed in one root.
type Root struct {
	Dir string `json:"dir"`
	// Engine is set only if the root is judged for both engines, and the changes are not the same for both.
	Engine    addrs.Engine     `json:"engine,omitempty"`
	Changes   []Change         `json:"changes"`
	Providers []ProviderChange `json:"providers"`
}

// A Change is one cause, and the resources that it affects.
type Change struct {
	Effect string `json:"effect"`
	// Deleted is set if the resources are to be destroyed.
	Deleted bool     `json:"deleted"`
	Cause   []Line   `json:"cause"`
	Before  Binding  `json:"before"`
	After   *Binding `json:"after"`
	// ResourceCount and CallCount count the resources, and the calls to modules that cannot be seen.
	ResourceCount int `json:"resource_count"`
	CallCount     int `json:"call_count"`
	// Addresses and AddressesCut are filled in only for JSON.
	Addresses    []string `json:"addresses"`
	AddressesCut bool     `json:"addresses_cut"`

	// rank is the index in effects.
	rank      int
	resources history.Resources
}

// A Line is one that has changed, or is nearest to what was deleted.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Binding is the configuration that resources get, and its place.
type Binding struct {
	Configuration string `json:"configuration"`
	// Module is the directory of the called module that has the configuration, or "" for the root module.
	Module string `json:"module,omitempty"`
	Source string `json:"source"`
	Place  string `json:"place"`
}

// A ProviderChange is a provider with another source or version. Either side may be nil.
type ProviderChange struct {
	Before *Provider `json:"before"`
	After  *Provider `json:"after"`
}

// A Provider is one that a root requires.
type Provider struct {
	Source     string `json:"source"`
	Constraint string `json:"constraint"`
	Locked     string `json:"locked"`
}

// An effect is how one of history's is shown.
type effect struct {
	is history.Effect
	// name is for programs, and words for people.
	name, words string
	// severity gives the colour. It is a warning for the effects that check reports.
	severity finding.Severity
}

// effects has the gravest first.
var effects = []effect{
	{history.Stranded, "stranded", "stranded", finding.Warning},
	{history.Relocated, "relocated", "relocated", finding.Warning},
	{history.MayBeRelocated, "unknown", "perhaps relocated", finding.Notice},
	{history.Repaired, "repaired", "moved to the owner's place", finding.Notice},
	{history.Rebound, "rebound", "rebound in the same place", finding.Notice},
}

// Write renders the diff. Only the text format has a style.
func (d *Diff) Write(w io.Writer, format report.Format, style report.Style) (err error) {
	switch format {
	case report.JSON:
		d.listAddresses()
		err = report.WriteJSON(w, d)
	case Markdown:
		_, err = io.WriteString(w, d.markdown())
	default:
		_, err = io.WriteString(w, d.text(style))
	}
	return err
}
