package graph

import (
	"fmt"
	"strings"
	"unicode"
)

func (p picture) mermaid() []string {
	lines := []string{"flowchart LR"}
	var styles []string
	for _, b := range p.boxes {
		text := "<b>" + mermaidText(b.title) + "</b>"
		if len(b.lines) > 0 {
			text += "<br>" + mermaidText(b.lines...)
		}
		lines = append(lines, fmt.Sprintf(`  %s["%s"]`, b.id, text))
		if t, faulty := tints[b.gravest]; faulty {
			styles = append(styles, fmt.Sprintf("  style %s stroke:%s,fill:%s,color:#000", b.id, t.stroke, t.fill))
		} else if b.unseen {
			styles = append(styles, fmt.Sprintf("  style %s stroke-dasharray:4", b.id))
		}
	}
	for i, a := range p.arrows {
		link := "-.->"
		if a.hasProviders {
			link = "-->"
		}
		if len(a.lines) > 0 {
			link += `|"` + mermaidText(a.lines...) + `"|`
		}
		lines = append(lines, fmt.Sprintf("  %s %s %s", a.from, link, a.to))
		if t, faulty := tints[a.gravest]; faulty {
			styles = append(styles, fmt.Sprintf("  linkStyle %d stroke:%s", i, t.stroke))
		}
	}
	return append(lines, styles...)
}

// mermaidText joins lines, and writes as an entity each character that Mermaid, Markdown or HTML might act on.
func mermaidText(lines ...string) string {
	var escaped strings.Builder
	for i, line := range lines {
		if i > 0 {
			escaped.WriteString("<br>")
		}
		line = strings.TrimPrefix(line, indent) // Mermaid centres its lines
		var last rune
		for at, r := range line {
			inWord := unicode.IsLetter(last) || unicode.IsDigit(last)
			// A colon before anything but a space could start an icon or a link.
			harmlessHere := r == '_' && inWord || strings.HasPrefix(line[at:], ": ")
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,/-=()!?", r) || harmlessHere {
				escaped.WriteRune(r)
			} else {
				fmt.Fprintf(&escaped, "#%d;", r)
			}
			last = r
		}
	}
	return escaped.String()
}
