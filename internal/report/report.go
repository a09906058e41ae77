// Package report renders findings for people and for programs.
// Text from users' files is escaped for each format.
package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Format is a way to write findings. Its value is its name on the command line.
type Format string

// The formats.
const (
	Text       Format = "text"
	Compact    Format = "compact"
	JSON       Format = "json"
	SARIF      Format = "sarif"
	GitHub     Format = "github"
	GitLab     Format = "gitlab"
	JUnit      Format = "junit"
	Checkstyle Format = "checkstyle"
)

// Formats lists all formats.
var Formats = []Format{Text, Compact, JSON, SARIF, GitHub, GitLab, JUnit, Checkstyle}

// A Report is what one run found.
type Report struct {
	Paths
	Result *check.Result
}

// Write renders the report. Only the text and compact formats have a style.
func (r Report) Write(w io.Writer, format Format, style Style) error {
	var out strings.Builder
	switch format {
	case JSON:
		return WriteJSON(w, r.jsonDocument())
	case SARIF:
		return WriteJSON(w, r.sarifLog())
	case GitLab:
		return WriteJSON(w, r.gitlabIssues())
	case JUnit:
		return writeXML(w, r.junitReport())
	case Checkstyle:
		return writeXML(w, r.checkstyleReport())
	case Text:
		textWriter{Report: r, out: &out, style: style}.findings()
	case Compact:
		r.writeCompact(&out, style)
	case GitHub:
		r.writeAnnotations(&out)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeCompact writes one line for each finding, in the form that editors know from compilers.
func (r Report) writeCompact(out *strings.Builder, style Style) {
	for _, f := range r.Result.Findings {
		fmt.Fprintf(out, "%s: %s: %s [%s]\n", style.Paint(EscapeLine(r.position(f.Range)), color.Bold),
			style.PaintSeverity(f.Severity.String(), f.Severity), Escape(f.Message), f.Rule)
	}
}

// detailLines returns a finding as escaped lines without excerpts. They start with the position,
// since a CI system may show nothing else of it.
func (r Report) detailLines(f finding.Finding, paths Paths) []string {
	lines := []string{paths.position(f.Range) + ": " + f.Message}
	for _, other := range f.FewRelated() {
		lines = append(lines, paths.position(other.Range)+": "+other.Message)
	}
	if f.Help != "" {
		lines = append(lines, strings.Split("help: "+f.Help, "\n")...)
	}
	if f.Fix != nil {
		lines = append(lines, fmt.Sprintf("fix: %s (%s)", f.Fix.Title, FixCommand(r.Result, f.Fix.Safe)))
	}
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return lines
}

const nothingChecked = "No module was checked. This is not a pass."

func (r Report) checkedNothing() bool { return r.Result.Modules == 0 && len(r.Result.Findings) == 0 }

// Paths says what the paths in an output are relative to. Both are absolute, with symbolic links resolved.
type Paths struct {
	WorkDir    string
	Repository string
}

// Relative returns a path as seen from the working directory, with forward slashes.
func (p Paths) Relative(path string) string {
	if shorter, err := filepath.Rel(p.WorkDir, path); err == nil {
		path = shorter
	}
	return filepath.ToSlash(path)
}

// Dir names a directory in a sentence, where a lone dot would be easy to miss.
func (p Paths) Dir(dir string) string {
	if dir == p.WorkDir {
		return "./"
	}
	return p.Relative(dir)
}

// Module names a module by its directory, or a remote one by its source and version.
func (p Paths) Module(m *wiring.Module) string { return cmp.Or(m.RemoteName(), p.Dir(m.Dir)) }

// Line returns where a range starts, as FILE:LINE.
func (p Paths) Line(r text.Range) string {
	return fmt.Sprintf("%s:%d", p.Relative(r.File.Path), r.StartPosition().Line)
}

// position returns where a range starts, as FILE:LINE:COLUMN.
func (p Paths) position(r text.Range) string {
	return fmt.Sprintf("%s:%d", p.Line(r), r.StartPosition().Column)
}

// Shorten makes the paths in a message relative, if they lie below the working directory.
func (p Paths) Shorten(message string) string {
	return strings.ReplaceAll(" "+message, " "+p.WorkDir+string(filepath.Separator), " ")[1:]
}

// fromRepository returns paths that start at the repository's directory, as those of patches and code hosts do.
// Outside Git they start at the working directory, if that contains all the files.
func (p Paths) fromRepository() Paths {
	_, err := os.Lstat(filepath.Join(p.Repository, ".git"))
	if p.Repository != "" && (err == nil || !vfs.Within(p.WorkDir, p.Repository)) {
		p.WorkDir = p.Repository
	}
	return p
}
