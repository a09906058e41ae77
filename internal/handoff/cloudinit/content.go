package cloudinit

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An Origin is where user data comes from: a config, or else content that is written out or read from a file.
type Origin struct {
	Module *wiring.Module
	// Range is the header of the config, or the expression that gives the content.
	Range    text.Range
	Encoding Encoding
	// Config is nil for content that goes through none.
	Config *Config

	// content is the text without its encoding. It is empty for a config.
	content eval.Text
}

func (c Config) origin() *Origin {
	return &Origin{Module: c.Module, Range: c.Block.Header, Encoding: c.Encoding(), Config: &c}
}

func (o *Origin) is(other *Origin) bool { return o.Module == other.Module && o.Range == other.Range }

// forCloudInit reports whether cloud-init is the reader. Another, such as Ignition, decodes in its own way.
func (o *Origin) forCloudInit() bool {
	return o.Config != nil || slices.Contains([]Marker{ConfigMarker, ScriptMarker, JinjaMarker}, markerOf(o.content))
}

// scopeOf returns the scope in which a module's paths lead where they do when it runs.
func scopeOf(m *wiring.Module) *eval.Scope {
	if len(m.Roots) > 0 {
		return m.ScopeIn(m.Roots[0])
	}
	return m.Scope()
}

// contentOrigin returns the origin for a string or a file whose encoding the files show, or nil.
func contentOrigin(m *wiring.Module, expr *syntax.Expr) *Origin {
	scope := scopeOf(m)
	_, isTemplate := expr.Node().(*hclsyntax.TemplateExpr)
	switch function, arguments := eval.Call(expr); {
	case isTemplate, slices.Contains([]string{"file", "templatefile", "yamlencode", "jsonencode"}, function):
		return originOf(m, expr, scope.Text(expr))
	case function == "filebase64":
		path, known := scope.String(arguments[0])
		if file, ok := scope.Read(path); known && ok {
			return originOf(m, expr, eval.Text{Value: string(file.Bytes)}).encoded()
		}
	}
	return nil
}

// templateOrigin returns the origin for the rendered value of a template_file, or nil.
func templateOrigin(m *wiring.Module, name string) *Origin {
	data := m.ResourceBlock(configs.Data, "template_file", name)
	if data == nil || data.Block.Attribute("template") == nil {
		return nil
	}
	template := &data.Block.Attribute("template").Value
	content := scopeOf(m).Text(template)
	if at := templateSequence.FindStringIndex(content.Prefix()); at != nil {
		content = eval.Text{Value: content.Value[:at[0]] + eval.Hole, Holes: []*syntax.Expr{template}}
	}
	return originOf(m, template, content)
}

var (
	templateSequence = regexp.MustCompile(`[$%]\{`)
	notBase64        = regexp.MustCompile(`[^\w\s+/=\x{FEFF}-]|\S +\S`)
)

// originOf tells plain text from base64. A word such as "boot" could be either, and so has no origin.
func originOf(m *wiring.Module, expr *syntax.Expr, content eval.Text) *Origin {
	origin := &Origin{Module: m, Range: expr.Range, Encoding: Plain, content: content}
	if notBase64.MatchString(content.Prefix()) || isEncodedObject(content) {
		return origin
	}
	decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(content.Value))
	origin.Encoding, origin.content = Base64, eval.Text{Value: string(decoded)}
	if err != nil || !origin.forCloudInit() {
		return nil
	}
	return origin
}

// encoded returns the origin, which may be nil, with one more layer of base64.
func (o *Origin) encoded() *Origin {
	if o == nil || o.Encoding != Plain {
		return nil
	}
	o.Encoding = Base64
	return o
}

var (
	// lateMarker matches a marker that is misspelt, or has comments or the start of a YAML document above it.
	lateMarker = regexp.MustCompile(`(?i)\A(\s*(#.*|---)\s*\n)*\s*(#!\s*/|# ?cloud[-_ ]?config\s*\n)`)
	// cloudConfigKey matches a top-level key that only cloud-config has.
	cloudConfigKey = regexp.MustCompile(`(?m)^"?(runcmd|bootcmd|write_files|packages|package_up(date|grade))"?:`)
	// otherFormatKey matches a MIME header, and a top-level key of a format that borrows those of cloud-config.
	otherFormatKey = regexp.MustCompile(`(?im)mime-version:|^"?(k3os|rancher|coreos|stages|variant|apiVersion|machine)"?:`)
	linuxCommand   = regexp.MustCompile(`\A(\s*#.*\n)*\s*(sudo|apt|apt-get|yum|dnf|systemctl) `)
)

// lacksMarker reports whether content goes to cloud-init without a first line that names its format.
// Other readers need no such line, so the rest must show that it is meant for cloud-init.
func (o *Origin) lacksMarker() bool {
	if o.Config != nil || markerOf(o.content) != NoMarker {
		return false
	}
	content := strings.TrimPrefix(o.content.Value, text.BOM)
	if isEncodedObject(o.content) {
		content = keysOf(o.content.Holes[0])
	}
	isMeant := lateMarker.MatchString(content) || cloudConfigKey.MatchString(content) || linuxCommand.MatchString(content)
	return isMeant && !otherFormatKey.MatchString(content)
}

// keysOf returns, as YAML, the keys of the object in a call of yamlencode or jsonencode.
func keysOf(call *syntax.Expr) string {
	var keys strings.Builder
	_, arguments := eval.Call(call)
	items, _ := arguments[0].Items()
	for _, item := range items {
		key, _ := eval.Key(item)
		keys.WriteString(key + ":\n")
	}
	return keys.String()
}
