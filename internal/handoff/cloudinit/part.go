package cloudinit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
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
	NoInterpreter                      // a script that does not start with #!, on a system that needs it
	UnmarkedData                       // user data that goes through no config, and whose first line names no format
)

// A Part is one part block of a config, or all of the user data that goes through none.
type Part struct {
	Module *wiring.Module
	// Address names the config, or else the resource that gets the user data.
	Address string
	// Range is the block's header or the resource's user data, and ContentRange shows where the content is given.
	Range, ContentRange text.Range
	// Image is the argument that chooses the system, for the fault NoInterpreter.
	Image text.Range
	// TypeArgument and Content are the block's content_type and content arguments, or nil.
	TypeArgument, Content *syntax.Attribute
	// Type is "" when it is not known. RightType is the one under which the content would be used, or "".
	Type, RightType ContentType
	Marker          Marker
	HasBOM          bool
	Fault           PartFault
}

// FaultyParts returns the parts that cloud-init will not use as they are meant.
func FaultyParts(g *wiring.Graph) []Part {
	var parts []Part
	configs, images := Configs(g.Modules), map[text.Range]text.Range{}
	for _, d := range deliveries(g, configs) {
		if d.Outcome != Read {
			continue
		}
		image := strictImageOf(d.Resource)
		if !image.IsZero() {
			images[d.Origin.Range] = image
		}
		if part := d.asPart(image); part.Fault != 0 {
			parts = append(parts, part)
		}
	}
	for _, c := range configs {
		if !eval.HasNoInstance(c.Module.Scope(), c.Block) {
			parts = append(parts, c.faultyParts(images[c.Block.Header])...)
		}
	}
	return parts
}

// asPart judges user data that goes through no config. The image is zero unless it needs the #! line.
func (d Delivery) asPart(image text.Range) Part {
	part := Part{Module: d.GivenIn, Address: d.Resource.Address(), Range: d.Given.Range, Type: TextPlain, Marker: NoMarker}
	if !part.Range.Contains(d.Origin.Range) {
		part.ContentRange = d.Origin.Range
	}
	switch content := d.Origin.content; {
	case d.Origin.lacksMarker():
		part.Fault = UnmarkedData
	case !image.IsZero() && lacksInterpreter(part.Type, content):
		part.Fault, part.Image = NoInterpreter, image
	}
	return part
}

// lacksInterpreter reports whether cloud-init executes content whose first two bytes are not "#!".
func lacksInterpreter(t ContentType, content eval.Text) bool {
	isScriptType := strings.HasPrefix(string(t), string(ShellScript))
	if markerOf(content) == ScriptMarker {
		return (isScriptType || t == TextPlain) && strings.ContainsAny(content.Value[:1], " \t\r\n")
	}
	return isScriptType && markerOf(content) == NoMarker
}

// faultyParts judges the part blocks. The image is zero unless a machine that gets them needs the #! line.
func (c Config) faultyParts(image text.Range) []Part {
	var parts []Part
	typesKnown := true
	for _, block := range c.Block.Nested("part") {
		part := c.readPart(block, image)
		if part.Type == partHandler || part.Marker == handlerMarker {
			return nil // a part handler may take over any type
		}
		parts = append(parts, part)
		typesKnown = typesKnown && part.Type != ""
	}
	// A part of unknown type may be a part handler for a type that cloud-init does not know.
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Fault == 0 || p.Fault == UnknownType && !typesKnown })
}

func (c Config) readPart(block *syntax.Block, image text.Range) Part {
	scope := scopeOf(c.Module)
	part := Part{Module: c.Module, Address: c.Address(), Range: block.Header, Type: TextPlain}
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
	part.ContentRange = part.Content.NameRange
	marker, known := quickMarker(scope, &part.Content.Value)
	if known && faultOf(part.Type, marker) == 0 && image.IsZero() {
		part.Marker = marker
		return part
	}
	content := scope.Text(&part.Content.Value)
	part.Marker, part.HasBOM = markerOf(content), strings.HasPrefix(content.Value, text.BOM)
	part.Fault, part.RightType = faultOf(part.Type, part.Marker), rightType(part.Marker, content)
	if part.Fault == 0 && !image.IsZero() && lacksInterpreter(part.Type, content) {
		part.Fault, part.Image, part.Marker = NoInterpreter, image, NoMarker
		if part.RightType == ShellScript {
			part.RightType = "" // the type is right, and white space is in the way
		}
	}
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
