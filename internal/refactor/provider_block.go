package refactor

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// SelectConfig makes a resource select a configuration of its module.
func (p *Plan) SelectConfig(r *wiring.Resource, config addrs.LocalProviderConfig) *rewrite.Plan {
	block := r.Config.Block
	written := block.Attribute("provider")
	switch {
	case written == nil:
		return p.PrependApart(block, referenceItem("provider", config.String()))
	case written.Value.IsJSON():
		return p.Replace(written.Value.Range, `"`+config.String()+`"`)
	}
	return p.Replace(written.Value.Range, config.String())
}

// AddEmptyBlock adds a nested block without arguments to a provider block.
func (p *Plan) AddEmptyBlock(c *wiring.ProviderConfig, blockType string) *rewrite.Plan {
	return p.AppendApart(c.Block, rewrite.Item{Key: blockType, Value: rewrite.Block()})
}
