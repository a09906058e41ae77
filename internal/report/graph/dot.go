package graph

import (
	"fmt"
	"html"
	"strings"
)

func (p picture) dot() []string {
	lines := []string{
		"digraph wiring {",
		"  rankdir=LR",
		`  node [shape=box, style="rounded,filled", fillcolor="#f6f8fa", fontname=Helvetica, fontsize=11, margin="0.15,0.08"]`,
		`  edge [fontname=Helvetica, fontsize=10, color="#57606a", headport=w]`,
	}
	for _, b := range p.boxes {
		attributes := "label=<<b>" + dotText(b.title) + "</b>" + dotLineEnd + dotLines(b.lines) + ">"
		if t, faulty := tints[b.gravest]; faulty {
			attributes += fmt.Sprintf(", color=%q, fillcolor=%q, penwidth=2", t.stroke, t.fill)
		} else if b.unseen {
			attributes += `, style="rounded,dashed"`
		}
		lines = append(lines, fmt.Sprintf("  %s [%s]", b.id, attributes))
	}
	for _, a := range p.arrows {
		attributes := "style=dashed"
		if a.hasProviders {
			attributes = "style=solid"
		}
		if len(a.lines) > 0 {
			attributes += ", label=<" + dotLines(a.lines) + ">"
		}
		if t, faulty := tints[a.gravest]; faulty {
			attributes += fmt.Sprintf(", color=%q, fontcolor=%q, penwidth=2", t.stroke, t.stroke)
		}
		lines = append(lines, fmt.Sprintf("  %s -> %s [%s]", a.from, a.to, attributes))
	}
	return append(lines, "}")
}

const dotLineEnd = `<br align="left"/>`

func dotLines(lines []string) string {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(strings.ReplaceAll(dotText(line), indent, "&nbsp;&nbsp;&nbsp;") + dotLineEnd)
	}
	return joined.String()
}

// dotText doubles backslashes too, since Graphviz expands \N and the like even in HTML labels.
func dotText(s string) string { return strings.ReplaceAll(html.EscapeString(s), `\`, `\\`) }
