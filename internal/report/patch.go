package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/text"
)

// WritePatch writes changes to the files that the report is about, in the form that git apply takes.
// A patch can neither mask nor escape, so its context stops short of a line that has a credential or could
// steer a terminal. Where that is not enough, the file gets a binary patch.
func (r Report) WritePatch(w io.Writer, changes []text.Change, style Style) error {
	var out strings.Builder
	paths := r.fromRepository()
	for _, change := range changes {
		path := paths.Relative(change.Path())
		from, to := quotePath("a/"+path), quotePath("b/"+path)
		header := []string{"diff --git " + from + " " + to}
		if change.Creates() {
			header, from = append(header, "new file mode 100644"), "/dev/null"
		}
		hunks, showable := hunksOf(change, r.Result.Mask)
		switch {
		case !showable:
			delta, ok := binaryPatch(change, r.Result.Mask)
			if !ok {
				return fmt.Errorf("a patch would show the credential that a fix copies into %s: "+
					"move it out of the files first, or use --fix", r.Relative(change.Path()))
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
