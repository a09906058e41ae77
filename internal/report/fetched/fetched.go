// Package fetched words what tfwire fetch does and has done.
package fetched

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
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

// with returns the modules that have a status, by name. The order of their calls would depend on where the cache is.
func (r Report) with(status fetch.Status) []fetch.Module {
	modules := r.With(status)
	slices.SortStableFunc(modules, func(a, b fetch.Module) int { return strings.Compare(Name(a), Name(b)) })
	return modules
}

// WriteFetched writes a line for each module that has arrived.
func (r Report) WriteFetched(w io.Writer) error {
	var out strings.Builder
	written := map[string]bool{}
	for _, module := range r.with(fetch.Fetched) {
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
	packages := r.packageNames()
	explain := func(label string, module fetch.Module, cause string) {
		fmt.Fprintf(&out, "%s %s\n  %s\n  %s\n", label, shown(Name(module)), shown(r.place(module.Uses, packages)), shown(cause))
	}
	for _, module := range r.with(fetch.Skipped) {
		explain(style.PaintSeverity("skipped", finding.Warning), module, module.Cause+"; "+otherWay(module.Uses[0]))
	}
	for _, module := range r.with(fetch.Failed) {
		explain(style.PaintSeverity("failed", finding.Error), module, module.Cause)
	}
	out.WriteString(style.Paint(Counts(r.Result), color.Bold) + "\n")
	// Among these are the calls and the units whose source cannot be worked out.
	unknown := slices.DeleteFunc(slices.Clone(r.Workspace.Skipped), func(s finding.Skipped) bool { return s.Kind != finding.SkippedUnknown })
	for _, sentence := range r.NotSeen(unknown) {
		out.WriteString(shown(sentence) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Counts returns one sentence on how many modules were fetched, and how many were not.
func Counts(result *fetch.Result) string {
	total := len(result.Modules)
	if total == 0 {
		return "No remote module was found to fetch."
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

// packageNames gives a name for the directory of each remote package. A path in the cache would tell nobody anything.
func (r Report) packageNames() map[string]string {
	names := map[string]string{}
	for _, module := range slices.Backward(r.Modules) {
		if found := module.Uses[0].Found; found != nil && !found.Own {
			names[found.PackageDir] = found.String()
		}
	}
	return names
}

// place says where a module is asked for.
func (r Report) place(uses []load.RemoteSource, packages map[string]string) string {
	at := uses[0].Range
	place := "at " + r.Line(at)
	for dir := at.File.Path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name, found := packages[dir]; found {
			place = "at " + report.Paths{WorkDir: dir}.Line(at) + " of " + name
			break
		}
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
