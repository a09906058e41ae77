package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/text"
)

// A Patch is changes to files, in the form that git apply takes.
type Patch struct {
	Paths
	Changes []text.Change
	// Secrets are the credentials in the files as they are before the changes.
	Secrets []text.Range
}

// Write renders the patch. As in git diff, its paths start at the top of the repository.
// A line that holds a credential, or that could steer a terminal, is never shown:
// context stops short of it, and where that is not enough the file's patch is a binary delta.
func (p Patch) Write(w io.Writer, style Style) error {
	var out strings.Builder
	top, m := p.top(), newMask(p.Secrets)
	for _, change := range p.Changes {
		path := relative(top, change.Path())
		from, to := quotePath("a/"+path), quotePath("b/"+path)
		header := []string{"diff --git " + from + " " + to}
		if change.Creates() {
			header, from = append(header, "new file mode 100644"), "/dev/null"
		} else if change.Deletes() {
			header, to = append(header, "deleted file mode 100644"), "/dev/null"
		}
		hunks, showable := hunksOf(change, m)
		switch {
		case !showable:
			delta, ok := binaryPatch(change, m)
			if !ok {
				return fmt.Errorf("a patch would show the credential that a fix copies into %s: move it out of the files first, or use --fix", p.Relative(change.Path()))
			}
			out.WriteString(strings.Join(header, "\n") + "\n" + delta)
			continue
		case len(hunks) > 0:
			header = append(header, "--- "+from, "+++ "+to)
		case len(header) == 1:
			continue // the edits cancel out
		}
		for _, line := range header {
			out.WriteString(style.Paint(line, color.Bold) + "\n")
		}
		for _, h := range hunks {
			h.write(&out, style)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// quotePath spells a path as Git does when it has more than plain ASCII characters.
func quotePath(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\#`, b) >= 0 {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + quoted.String() + `"`
}
