package place

import "github.com/tfwire/tfwire/internal/wiring"

// Summary gives the known region, account, project or subscription of a provider block, such as
// "eu-west-1, account 123456789012". It is empty if there is none, or if the block's callers give it different ones.
// It leaves out hosts and endpoints, so that it can go into a diagram that others see.
func (e *Evaluator) Summary(c *wiring.ProviderConfig) string {
	found := map[string]bool{}
	var summary string
	for _, root := range c.Module.Roots {
		instances := []*Instance{e.Root(root)}
		if c.Module != root.RootModule {
			instances = e.Instances(root)
		}
		for _, instance := range instances {
			if instance.Module != c.Module {
				continue
			}
			if p := instance.Config(c.Key); p.Binding.ProviderConfig == c {
				summary = p.Only(region, "zone", "location", "account", "project", "subscription").String()
				found[summary] = true
			}
		}
	}
	if len(found) > 1 {
		return ""
	}
	return summary
}
