// Package cloudinit knows what cloud-init does with the user data that a resource passes to a machine:
// with its encoding, and with each part of a cloudinit_config.
package cloudinit

import (
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// The arguments of a cloudinit_config that decide its encoding. Both default to true.
const (
	GzipFlag   = "gzip"
	Base64Flag = "base64_encode"
)

// A Config is a cloudinit_config or template_cloudinit_config block, which renders a MIME archive for cloud-init.
type Config struct {
	Module *wiring.Module
	*configs.Resource
	// Gzip and Base64 are its GzipFlag and Base64Flag arguments, or nil.
	Gzip, Base64 *syntax.Attribute
}

// Configs returns the configs of the modules.
func Configs(modules []*wiring.Module) []Config {
	var found []Config
	for _, m := range modules {
		for _, resource := range m.Resources {
			if r := resource.Config; r != nil && isConfig(resource) {
				found = append(found, Config{m, r, r.Block.Attribute(GzipFlag), r.Block.Attribute(Base64Flag)})
			}
		}
	}
	return found
}

func isConfig(c *wiring.Resource) bool {
	switch c.Config.Type {
	case "cloudinit_config":
		return catalog.Current(c.ProviderKey.Provider) == "hashicorp/cloudinit"
	case "template_cloudinit_config":
		source := catalog.Current(c.ProviderKey.Provider)
		return source == "hashicorp/template" || source == "cloudposse/template"
	}
	return false
}

func (c Config) flag(argument *syntax.Attribute) (value, known bool) {
	if argument == nil || c.Module.Scope().Value(&argument.Value).IsNull() {
		return true, true
	}
	return c.Module.Scope().Bool(&argument.Value)
}

// Encoding returns the encoding of the rendered value, or Unknown.
func (c Config) Encoding() Encoding {
	gzip, gzipKnown := c.flag(c.Gzip)
	base64, base64Known := c.flag(c.Base64)
	switch {
	case !gzipKnown || !base64Known:
		return Unknown
	case gzip && base64:
		return GzipBase64
	case gzip:
		return RawGzip
	case base64:
		return Base64
	}
	return Plain
}

// An Encoding is the form that user data has. Its value is its name in messages.
type Encoding string

// The encodings.
const (
	Unknown    Encoding = ""
	Plain      Encoding = "plain text"
	Base64     Encoding = "base64"
	GzipBase64 Encoding = "gzipped base64"
	Twice      Encoding = "base64 twice over"
	// RawGzip is not valid text, so the provider and base64decode both fail rather than return it.
	RawGzip Encoding = "gzip without base64"
)

// A Function is a Terraform function that changes the encoding of a value.
type Function string

// The functions.
const (
	Encode Function = "base64encode"
	Zip    Function = "base64gzip"
	Decode Function = "base64decode"
)

// A Conversion is one call of a Function between an origin and a resource.
type Conversion struct {
	Function Function
	Module   *wiring.Module
	// Call and Argument are nil for a call that a Remedy proposes.
	Call, Argument *syntax.Expr
}

// after returns the encoding that a value has after the conversions.
func (e Encoding) after(conversions []Conversion) Encoding {
	var layers []Function // innermost first
	switch e {
	case Unknown, RawGzip:
		return Unknown
	case Base64:
		layers = []Function{Encode}
	case GzipBase64:
		layers = []Function{Zip}
	}
	for _, c := range conversions {
		switch last := len(layers) - 1; {
		case c.Function != Decode:
			layers = append(layers, c.Function)
		case last < 0:
			return Unknown
		case layers[last] == Zip:
			return RawGzip
		default:
			layers = layers[:last]
		}
	}
	switch {
	case len(layers) == 0:
		return Plain
	case len(layers) > 1:
		return Twice
	case layers[0] == Zip:
		return GzipBase64
	}
	return Base64
}
