package cloudinit

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Marker is the start of a part's content, by which cloud-init tells its format.
type Marker string

// The markers.
const (
	// unknownMarker stands for content that is empty, not known, or of a format that the check has no facts on.
	unknownMarker Marker = ""
	NoMarker      Marker = "none"
	ConfigMarker  Marker = "#cloud-config"
	ScriptMarker  Marker = "#!"
	JinjaMarker   Marker = "## template: jinja"
	handlerMarker Marker = "#part-handler"
)

// openings is in order of precedence.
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

// quickMarker tells the marker of most sound parts without rendering them, which costs far more than their module's parse.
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

// isEncodedObject reports whether content starts with a value that is unknown, but written out as YAML.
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

func fittingType(marker Marker, content eval.Text) ContentType {
	switch marker {
	case ConfigMarker:
		return CloudConfig
	case ScriptMarker:
		return ShellScript
	case JinjaMarker:
		return Jinja
	case NoMarker:
		if isEncodedObject(content) && !manifest.Match(content.Holes[0].Range.Bytes()) ||
			yamlMapping.MatchString(strings.TrimPrefix(content.Prefix(), text.BOM)) && !manifest.MatchString(content.Value) {
			return CloudConfig
		}
	}
	return ""
}
