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

// The types that have a say in the check.
const (
	TextPlain   ContentType = "text/plain"
	CloudConfig ContentType = "text/cloud-config"
	ShellScript ContentType = "text/x-shellscript"
	Jinja       ContentType = "text/jinja2"
	partHandler ContentType = "text/part-handler"
)

var (
	// handledType matches the other types that cloud-init knows, those of Windows, and those with a vendor's name in them.
	handledType = regexp.MustCompile(`^text/(cloud-(boothook|config-archive|config-jsonp)|upstart-job|x-(include(-once)?-url|cfninitdata))$|^multipart/|^message/|zip|compress|powershell|\.`)
	// windowsFile matches an expression that names a script for cloudbase-init or EC2Launch.
	windowsFile = regexp.MustCompile(`(?i)\.(ps1|cmd|bat)\b`)
)

// A Mishap is what cloud-init does with a part in place of using it.
type Mishap int

// The mishaps.
const (
	// Unmarked is dropped because neither its type nor its first line says what it is.
	Unmarked Mishap = iota + 1
	// UnknownType is dropped whatever its first line says.
	UnknownType
	NeverRuns
	Unrendered
	NoTemplate
	NotExecutable
)

// A Part is one part of a config.
type Part struct {
	Block *syntax.Block
	// TypeArgument is nil when absent. Type is "" when it is not known.
	TypeArgument, Content *syntax.Attribute
	Type                  ContentType
	Marker                Marker
	HasBOM                bool
	// Fits is the type under which the content would be used, or "".
	Fits   ContentType
	Mishap Mishap
}

// LostParts returns the parts that cloud-init will not use as they are meant.
func (c Config) LostParts() []Part {
	scope := c.Module.Scope()
	if len(c.Module.Roots) > 0 {
		scope = c.Module.ScopeIn(c.Module.Roots[0])
	}
	var parts []Part
	typesKnown := true
	for _, block := range c.Block.Nested("part") {
		part := readPart(scope, block)
		if part.Type == partHandler || part.Marker == handlerMarker {
			return nil // it may take over any type
		}
		parts, typesKnown = append(parts, part), typesKnown && part.Type != ""
	}
	// A part of unknown type may be the handler for a type that cloud-init lacks.
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Mishap == 0 || p.Mishap == UnknownType && !typesKnown })
}

func readPart(scope *eval.Scope, block *syntax.Block) Part {
	part := Part{Block: block, TypeArgument: block.Attribute("content_type"), Content: block.Attribute("content"), Type: TextPlain}
	if part.TypeArgument != nil && !scope.Value(&part.TypeArgument.Value).IsNull() {
		part.Type = ""
		if written, known := scope.String(&part.TypeArgument.Value); known {
			part.Type = normalType(written)
		}
	}
	if part.Content == nil || forWindows(part.Content) || forWindows(block.Attribute("filename")) {
		return part
	}
	if marker, known := quickMarker(scope, &part.Content.Value); known && mishap(part.Type, marker) == 0 {
		part.Marker = marker
		return part
	}
	content := scope.Text(&part.Content.Value)
	part.Marker, part.HasBOM = markerOf(content), strings.HasPrefix(content.Value, text.BOM)
	part.Mishap, part.Fits = mishap(part.Type, part.Marker), fittingType(part.Marker, content)
	if part.Mishap == NoTemplate && (strings.Contains(content.Value, "{{") || strings.Contains(content.Value, "{%")) {
		part.Fits = "" // the type is right, and the first line is missing
	}
	return part
}

func forWindows(argument *syntax.Attribute) bool {
	if argument == nil {
		return false
	}
	function, _ := eval.Call(&argument.Value)
	return (argument.Name == "filename" || function == "file" || function == "templatefile") && windowsFile.Match(argument.Value.Range.Bytes())
}

func normalType(written string) ContentType {
	name, _, _ := strings.Cut(strings.ToLower(written), ";")
	if name = strings.TrimSpace(name); strings.Count(name, "/") != 1 || name == "text/x-not-multipart" {
		return TextPlain
	}
	return ContentType(name)
}

func mishap(t ContentType, marker Marker) Mishap {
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
	case marker == NoMarker || slices.Contains([]ContentType{TextPlain, CloudConfig, ShellScript, Jinja, partHandler}, t):
	case slices.Contains([]ContentType{ShellScript + "-per-boot", ShellScript + "-per-instance", ShellScript + "-per-once"}, t):
		if marker != ScriptMarker {
			return NotExecutable
		}
	case !handledType.MatchString(string(t)):
		return UnknownType
	}
	return 0
}
