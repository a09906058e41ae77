// Package fetched words what tfwire fetch does and has done.
package fetched

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/report"
)

// A Report is the result of a run, for people.
type Report struct {
	*fetch.Result
	report.Paths
}

// WriteFetched writes a line for each module that has arrived.
func (r Report) WriteFetched(w io.Writer) error {
	var out strings.Builder
	written := map[string]bool{}
	for _, module := range r.With(fetch.Fetched) {
		if line := shown(Name(module)); !written[line] { // two constraints may choose one version
			written[line] = true
			out.WriteString("fetched " + line + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteSummary names each module that is still missing, with its cause, and then counts them all.
func (r Report) WriteSummary(w io.Writer, style report.Style) error {
	var out strings.Builder
	explain := func(label string, module fetch.Module, cause string) {
		fmt.Fprintf(&out, "%s %s\n  %s\n  %s\n", label, shown(Name(module)), shown(r.place(module.Uses)), shown(cause))
	}
	for _, module := range r.With(fetch.Skipped) {
		explain(style.PaintSeverity("skipped", finding.Warning), module, module.Cause+"; "+otherWay(module.Uses[0]))
	}
	for _, module := range r.With(fetch.Failed) {
		explain(style.PaintSeverity("failed", finding.Error), module, module.Cause)
	}
	out.WriteString(style.Paint(Counts(r.Result), color.Bold) + "\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// Counts returns one sentence on how many modules were fetched, and how many were not.
func Counts(result *fetch.Result) string {
	total := len(result.Modules)
	if total == 0 {
		return "No remote module is called here."
	}
	var counts []string
	for _, status := range []struct {
		fetch.Status
		words string
	}{{fetch.Fetched, "fetched"}, {fetch.Present, "already here"}, {fetch.Skipped, "skipped"}, {fetch.Failed, "failed"}} {
		if count := len(result.With(status.Status)); count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", status.words))
		}
	}
	if total == 1 {
		return "1 remote module: " + counts[0] + "."
	}
	return fmt.Sprintf("%d remote modules: %s.", total, strings.Join(counts, ", "))
}

// Name returns a module's masked source, with the version that was chosen or else the constraint.
func Name(module fetch.Module) string {
	use := module.Uses[0]
	switch {
	case use.Source.Kind != modulesource.Registry || use.Source.Version != "":
	case module.Version != "":
		return use.Source.String() + " " + module.Version
	case use.Constraint != "":
		return use.Source.String() + " " + use.Constraint
	}
	return use.Source.String()
}

// place says where a module is asked for.
func (r Report) place(uses []load.RemoteSource) string {
	place := "at " + r.Line(uses[0].Range)
	if path := uses[0].Range.File.Path; r.Workspace.IsRemote(path) {
		place = "in a remote module, " + place
	}
	if len(uses) > 1 {
		place += fmt.Sprintf(", and %d more", len(uses)-1)
	}
	return place
}

func otherWay(use load.RemoteSource) string {
	switch {
	case use.Call == "":
		return "run terragrunt init in the unit"
	case use.Engine == addrs.OpenTofu || use.Source.Scheme == "oci":
		return "run tofu get in the root"
	}
	return "run terraform get in the root"
}

// shown makes one harmless line of text that a file or a server has chosen.
func shown(s string) string { return report.EscapeLine(finding.Mask{}.Text(s)) }
