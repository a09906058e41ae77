package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CI runners take "##[" and "##vso[" for a command anywhere in a line of a log.
var (
	commandEscaper     = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)
	jsonCommandEscaper = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
)

func endsInCommandMark(s string) bool {
	return strings.HasSuffix(s, "##") || strings.HasSuffix(s, "##vso")
}

// steersTerminal reports whether a character can move the cursor, break the line or reorder the text.
func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Escape makes text from a user's files safe to print within one line.
// Control characters, direction marks and invalid UTF-8 are spelt out.
func Escape(s string) string {
	var escaped strings.Builder
	for len(s) > 0 {
		shown, size := escapeFirst(s)
		escaped.WriteString(shown)
		s = s[size:]
	}
	return commandEscaper.Replace(escaped.String())
}

func escapeFirst(s string) (shown string, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == '\n':
		return `\n`, size
	case r == '\t':
		return `\t`, size
	case size == 1 && (r == utf8.RuneError || steersTerminal(r)):
		return fmt.Sprintf(`\x%02x`, s[0]), size
	case steersTerminal(r):
		return fmt.Sprintf(`\u%04x`, r), size
	}
	return s[:size], size
}

// EscapeLine is Escape for text that starts a line, where GitHub Actions takes "::" for a command.
func EscapeLine(s string) string {
	s = Escape(s)
	if startsCommand(s) {
		return strings.Replace(s, "::", `\::`, 1)
	}
	return s
}

func startsCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "::") }

// WriteJSON writes an indented document that is also safe to print on a terminal or in a CI log.
func WriteJSON(w io.Writer, document any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	var escaped strings.Builder
	for _, r := range encoded.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := jsonCommandEscaper.WriteString(w, escaped.String())
	return err
}

// writeXML writes an indented document. XML cannot hold most control characters, so its texts must have passed Escape.
func writeXML(w io.Writer, document any) error {
	encoded, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}
