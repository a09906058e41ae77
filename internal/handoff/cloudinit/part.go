package cloudinit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A ContentType is a MIME type in lower case, without parameters.
type ContentType string

// The content types that tfwire checks.
const (
	TextPlain   ContentType = "text/plain"
	CloudConfig ContentType = "text/cloud-config"
	ShellScript ContentType = "text/x-shellscript"
	Jinja       ContentType = "text/jinja2"
	partHandler ContentType = "text/part-handler"
)

var (
	// handledType matches the other types that cloud-init or a Windows agent handles, and vendor types.
	handledType = regexp.MustCompile(`^text/cloud-(boothook|config-archive|config-jsonp)$|` +
		`^text/(upstart-job|x-include(-once)?-url|x-cfninitdata)$|^multipart/|^message/|zip|compress|powershell|\.`)
	// windowsFile matches an expression that names a script for cloudbase-init or EC2Launch.
	windowsFile = regexp.MustCompile(`(?i)\.(ps1|cmd|bat)\b`)
)

// A PartFault says why cloud-init will not use a part as it is meant. Zero is no fault.
type PartFault int

// The faults of a part.
const (
	Unmarked      PartFault = iota + 1 // neither its type nor its first line names a format
	UnknownType                        // cloud-init has no handler for its type
	NeverRuns                          // a script with the type of cloud-config
	Unrendered                         // a Jinja template with the type of cloud-config
	NoTemplate                         // the type of a Jinja template without the first line of one
	NotExecutable                      // the type of a script without the first line of one
)

// A Part is one part block of a config.
type Part struct {
	Block *syntax.Block
	// TypeArgument and Content are its content_type and content arguments, or nil.
	TypeArgument, Content *syntax.Attribute
	// Type is "" when it is not known. RightType is the one under which the content would be used, or "".
	Type, RightType ContentType
	Marker          Marker
	HasBOM          bool
	Fault           PartFault
}

// FaultyParts returns the parts that cloud-init will not use as they are meant.
func (c Config) FaultyParts() []Part {
	scope := c.Module.Scope()
	if len(c.Module.Roots) > 0 {
		scope = c.Module.ScopeIn(c.Module.Roots[0])
	}
	var parts []Part
	typesKnown := true
	for _, block := range c.Block.Nested("part") {
		part := readPart(scope, block)
		if part.Type == partHandler || part.Marker == handlerMarker {
			return nil // a part handler may take over any type
		}
		parts = append(parts, part)
		typesKnown = typesKnown && part.Type != ""
	}
	// A part of unknown type may be a part handler for a type that cloud-init does not know.
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Fault == 0 || p.Fault == UnknownType && !typesKnown })
}

func readPart(scope *eval.Scope, block *syntax.Block) Part {
	part := Part{Block: block, Type: TextPlain}
	part.TypeArgument, part.Content = block.Attribute("content_type"), block.Attribute("content")
	if part.TypeArgument != nil && !scope.Value(&part.TypeArgument.Value).IsNull() {
		part.Type = ""
		if written, known := scope.String(&part.TypeArgument.Value); known {
			part.Type = normalType(written)
		}
	}
	if part.Content == nil || forWindows(part.Content) || forWindows(block.Attribute("filename")) {
		return part
	}
	if marker, known := quickMarker(scope, &part.Content.Value); known && faultOf(part.Type, marker) == 0 {
		part.Marker = marker
		return part
	}
	content := scope.Text(&part.Content.Value)
	part.Marker, part.HasBOM = markerOf(content), strings.HasPrefix(content.Value, text.BOM)
	part.Fault, part.RightType = faultOf(part.Type, part.Marker), rightType(part.Marker, content)
	if part.Fault == NoTemplate && (strings.Contains(content.Value, "{{") || strings.Contains(content.Value, "{%")) {
		part.RightType = "" // the type is right, and the first line is missing
	}
	return part
}

func forWindows(argument *syntax.Attribute) bool {
	if argument == nil {
		return false
	}
	function, _ := eval.Call(&argument.Value)
	namesFile := argument.Name == "filename" || function == "file" || function == "templatefile"
	return namesFile && windowsFile.Match(argument.Value.Range.Bytes())
}

func normalType(written string) ContentType {
	name, _, _ := strings.Cut(strings.ToLower(written), ";")
	name = strings.TrimSpace(name)
	if strings.Count(name, "/") != 1 || name == "text/x-not-multipart" {
		return TextPlain
	}
	return ContentType(name)
}

func faultOf(t ContentType, marker Marker) PartFault {
	switch {
	case t == "" || marker == unknownMarker || marker == handlerMarker:
	case t == TextPlain && marker == NoMarker:
		return Unmarked
	case t == CloudConfig && marker == ScriptMarker:
		return NeverRuns
	case t == CloudConfig && marker == JinjaMarker:
		return Unrendered
	case t == Jinja && marker != JinjaMarker:
		return NoTemplate
	case marker == NoMarker, t == TextPlain, t == CloudConfig, t == ShellScript, t == Jinja, t == partHandler:
	case t == ShellScript+"-per-boot", t == ShellScript+"-per-instance", t == ShellScript+"-per-once":
		if marker != ScriptMarker {
			return NotExecutable
		}
	case !handledType.MatchString(string(t)):
		return UnknownType
	}
	return 0
}
