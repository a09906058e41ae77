// Package cloudinit knows what cloud-init makes of a cloudinit_config: of each of its parts, and of
// its rendered value at each resource that hands it to a machine.
package cloudinit

import (
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// The arguments of a config that decide its encoding. Both default to true.
const (
	GzipFlag   = "gzip"
	Base64Flag = "base64_encode"
)

// A Config is a block that renders a MIME archive for cloud-init.
type Config struct {
	Module *wiring.Module
	*configs.Resource
}

// Configs returns the configs of a module.
func Configs(m *wiring.Module) []Config {
	var configs []Config
	for _, c := range m.Resources {
		if c.Config != nil && renders(c) {
			configs = append(configs, Config{m, c.Config})
		}
	}
	return configs
}

func renders(c *wiring.Resource) bool {
	switch c.Config.Type {
	case "cloudinit_config":
		return catalog.Current(c.ProviderKey.Provider) == "hashicorp/cloudinit"
	case "template_cloudinit_config":
		source := catalog.Current(c.ProviderKey.Provider)
		return source == "hashicorp/template" || source == "cloudposse/template"
	}
	return false
}

func (c Config) flag(name string) (value, known bool) {
	argument := c.Block.Attribute(name)
	if argument == nil || c.Module.Scope().Value(&argument.Value).IsNull() {
		return true, true
	}
	return c.Module.Scope().Bool(&argument.Value)
}

// Encoding returns the encoding of the rendered value, or Unknown.
func (c Config) Encoding() Encoding {
	gzip, gzipKnown := c.flag(GzipFlag)
	base64, base64Known := c.flag(Base64Flag)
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
