// Package report renders findings for people and for programs.
// Text from users' files is escaped for each format, and credentials are masked in all.
package report

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Format is a way to write findings. Its value is its name on the command line.
type Format string

// The formats.
const (
	Text    Format = "text"
	Compact Format = "compact"
	JSON    Format = "json"
	SARIF   Format = "sarif"
	GitHub  Format = "github"
)

// Formats lists all formats.
var Formats = []Format{Text, Compact, JSON, SARIF, GitHub}

// A Report is what one run found.
type Report struct {
	Paths
	Findings []finding.Finding
	Skipped  []finding.Skipped
	// Secrets are the credentials that no output may show.
	Secrets []text.Range
	// Rules describes every rule, for the formats that carry their help.
	Rules []Rule
}

// Write renders the report. Only the text and compact formats have a style.
func (r Report) Write(w io.Writer, format Format, style Style) error {
	out, mask := bufio.NewWriter(w), newMask(r.Secrets)
	var err error
	switch format {
	case Text:
		textWriter{out: out, paths: r.Paths, mask: mask, style: style}.findings(r.Findings)
	case Compact:
		r.writeCompact(out, mask, style)
	case GitHub:
		r.writeAnnotations(out, mask)
	case JSON:
		err = WriteJSON(out, r.jsonDocument(mask))
	case SARIF:
		err = WriteJSON(out, r.sarifLog(mask))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// Paths says what the paths in an output are relative to. Both are absolute, with symbolic links resolved.
type Paths struct {
	WorkDir    string
	Repository string
}

// Relative returns a path as seen from the working directory, with forward slashes.
func (p Paths) Relative(path string) string { return relative(p.WorkDir, path) }

// Shorten makes the paths in a message relative, if they lie below the working directory.
func (p Paths) Shorten(message string) string {
	return strings.ReplaceAll(" "+message, " "+p.WorkDir+string(filepath.Separator), " ")[1:]
}

// top returns where Git, and so a patch or a code host, starts its paths.
func (p Paths) top() string {
	if p.Repository == "" {
		return p.WorkDir
	}
	if _, err := os.Lstat(filepath.Join(p.Repository, ".git")); err != nil && vfs.Within(p.WorkDir, p.Repository) {
		return p.WorkDir
	}
	return p.Repository
}

func relative(dir, path string) string {
	if shorter, err := filepath.Rel(dir, path); err == nil {
		path = shorter
	}
	return filepath.ToSlash(path)
}
