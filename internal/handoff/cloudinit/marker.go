package cloudinit

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Marker is the start of a part's first line, by which cloud-init tells its format.
type Marker string

// The markers.
const (
	// unknownMarker stands for content that is empty, not known, or in a format that tfwire does not check.
	unknownMarker Marker = ""
	NoMarker      Marker = "none"
	ConfigMarker  Marker = "#cloud-config"
	ScriptMarker  Marker = "#!"
	JinjaMarker   Marker = "## template: jinja"
	handlerMarker Marker = "#part-handler"
)

// openings gives the marker for each start of a part that cloud-init or a Windows agent knows. The first match wins.
var openings = []struct {
	start  string
	marker Marker
}{
	{"#cloud-config-archive", unknownMarker}, {"#cloud-config-jsonp", unknownMarker},
	{string(ConfigMarker), ConfigMarker}, {string(ScriptMarker), ScriptMarker},
	{string(JinjaMarker), JinjaMarker}, {string(handlerMarker), handlerMarker},
	{"## template:", unknownMarker}, {"##template:", unknownMarker},
	{"#include", unknownMarker}, {"#cloud-boothook", unknownMarker}, {"#upstart-job", unknownMarker},
	{"content-type:", unknownMarker}, {"mime-version:", unknownMarker},
	// Windows agents read these.
	{"<", unknownMarker}, {"#ps1", unknownMarker}, {"rem cmd", unknownMarker}, {"@echo", unknownMarker},
}

func markerOf(content eval.Text) Marker {
	start := strings.TrimLeft(strings.TrimPrefix(content.Prefix(), text.BOM), " \t\r\n")
	start = strings.ToLower(start[:min(len(start), 64)])
	if start == "" && isEncodedObject(content) {
		return NoMarker
	}
	if start == "" || strings.TrimSpace(start) == "{}" {
		return unknownMarker
	}
	for _, opening := range openings {
		if strings.HasPrefix(start, opening.start) {
			return opening.marker
		}
		if !content.Known() && strings.HasPrefix(opening.start, start) {
			return unknownMarker
		}
	}
	return NoMarker
}

// quickMarker finds the marker of yamlencode() or templatefile() without evaluating the call, which is slow.
func quickMarker(scope *eval.Scope, content *syntax.Expr) (Marker, bool) {
	switch function, arguments := eval.Call(content); function {
	case "yamlencode", "jsonencode":
		return NoMarker, true
	case "templatefile":
		if path, known := scope.String(arguments[0]); known {
			if file, ok := scope.Read(path); ok {
				start := file.Bytes[:min(len(file.Bytes), 256)]
				if at := bytes.IndexAny(start, "$%"); at >= 0 {
					start = start[:at]
				}
				marker := markerOf(eval.Text{Value: string(start) + eval.Hole, Holes: []*syntax.Expr{content}})
				return marker, marker != unknownMarker
			}
		}
	}
	return unknownMarker, false
}

// isEncodedObject reports whether content starts with yamlencode() or jsonencode() of an unknown value.
func isEncodedObject(content eval.Text) bool {
	if content.Known() || strings.TrimSpace(content.Prefix()) != "" {
		return false
	}
	function, _ := eval.Call(content.Holes[0])
	return function == "yamlencode" || function == "jsonencode"
}

var (
	// yamlMapping matches text whose first line, comments aside, is a key.
	yamlMapping = regexp.MustCompile(`\A(\s*(#.*|---)\s*\n)*\s*\{?"?[a-z_]+"?:[\s"\[{]`)
	// manifest matches a Kubernetes-style document, which is for another reader.
	manifest = regexp.MustCompile(`\bapiVersion\b`)
)

// rightType returns the content type under which cloud-init would use the content, or "".
func rightType(marker Marker, content eval.Text) ContentType {
	switch marker {
	case ConfigMarker:
		return CloudConfig
	case ScriptMarker:
		return ShellScript
	case JinjaMarker:
		return Jinja
	case NoMarker:
		encoded := isEncodedObject(content) && !manifest.Match(content.Holes[0].Range.Bytes())
		isMapping := yamlMapping.MatchString(strings.TrimPrefix(content.Prefix(), text.BOM))
		if encoded || isMapping && !manifest.MatchString(content.Value) {
			return CloudConfig
		}
	}
	return ""
}
