// Package graph draws module trees with their providers: as text, JSON, Mermaid and DOT.
// A diagram has each module once, however many calls reach it. Of the values of arguments,
// it shows only known places and the sources of remote modules.
package graph

import (
	"io"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/report"
)

const mermaid, dot report.Format = "mermaid", "dot"

// Formats lists the formats of a diagram.
var Formats = []report.Format{report.Text, report.JSON, mermaid, dot}

// Short is the text format with one line for each root and call.
const Short report.Format = "short"

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

// A Diagram is what every format shows. Its texts quote users' files, so each format escapes them.
type Diagram struct {
	Version int    `json:"version"`
	Roots   []Root `json:"roots"`
	// Modules is in order of first mention. A module's ID is its index.
	Modules []*Module `json:"modules"`
}

// A Root is the top of a tree: a directory in which the engine runs, or one that nothing calls.
type Root struct {
	Dir          string        `json:"dir"`
	Kind         string        `json:"kind"`
	Role         load.Role     `json:"role"`
	Reason       string        `json:"reason"`
	Engine       addrs.Engine  `json:"engine"`
	Module       int           `json:"module"`
	Requirements []Requirement `json:"requirements"`
	// Faults lists those in a Terragrunt unit's own files.
	Faults []Fault `json:"faults"`
}

// A Requirement is a provider that a root's init installs.
type Requirement struct {
	Address string `json:"address"`
	// Constraint combines the version constraints of all the root's modules.
	Constraint string `json:"constraint"`
	Locked     string `json:"locked,omitempty"`
}

// A Module is one directory under one engine.
type Module struct {
	ID  int    `json:"id"`
	Dir string `json:"dir"`
	// Remote names the release that Dir is a copy of, if a remote source leads to it.
	Remote    string     `json:"remote,omitempty"`
	Providers []Provider `json:"providers"`
	Calls     []Call     `json:"calls"`
	Faults    []Fault    `json:"faults"`
}

// A Provider is one local name of a module.
type Provider struct {
	Name string `json:"name"`
	// Address is empty when it cannot be read.
	Address string `json:"address"`
	// Implied is set when the address comes from the name, because no source is declared.
	Implied     bool     `json:"implied"`
	Constraints []string `json:"constraints"`
	// Configures names the module's provider blocks, and Expects its configuration_aliases.
	Configures []string `json:"configures"`
	Expects    []string `json:"expects"`
	// Places gives the known region or account of those in Configures that have one.
	Places map[string]string `json:"places,omitempty"`
	Faults []Fault           `json:"faults"`

	// source is the address as a person writes it.
	source string
}

// A Call is a module block.
type Call struct {
	Name string `json:"name"`
	// Source and Version are set for a call to a remote module. The source has no credentials.
	Source  string `json:"source,omitempty"`
	Version string `json:"version,omitempty"`
	// Module is nil when Unseen says why the module cannot be seen.
	Module          *int             `json:"module"`
	Unseen          string           `json:"unseen,omitempty"`
	PassedProviders []PassedProvider `json:"passes"`
	// Inherits and Missing name what the child module needs and is not passed: default configurations, and aliases.
	Inherits []string `json:"inherits"`
	Missing  []string `json:"lacks"`
	Faults   []Fault  `json:"faults"`
}

// A PassedProvider is one item of a providers map. A side that is no plain reference is "?".
type PassedProvider struct {
	Child  string `json:"child"`
	Parent string `json:"parent"`
}

// A Fault is a finding, in short.
type Fault struct {
	Rule     finding.RuleName `json:"rule"`
	Severity string           `json:"severity"`
	Message  string           `json:"message"`
	File     string           `json:"file"`
	Line     int              `json:"line"`

	severity finding.Severity
}

// Write renders the diagram. Only the text formats have a style.
func (d *Diagram) Write(w io.Writer, format report.Format, style report.Style) error {
	var lines []string
	switch format {
	case report.JSON:
		return report.WriteJSON(w, d)
	case report.Text:
		lines = d.text(style)
	case Short:
		lines = d.short(style)
	case mermaid:
		lines = d.picture().mermaid()
	case dot:
		lines = d.picture().dot()
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
