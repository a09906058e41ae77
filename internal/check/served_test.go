package check_test

import (
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Going down from a provider block must find the resources that find the block when they go up.
func TestAConfigurationServesTheResourcesThatAreBoundToIt(t *testing.T) {
	inChildren := 0
	for _, e := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		for seed := uint64(1); seed <= 60; seed++ {
			for _, root := range open(t, treegen.Generate(seed, e).Files, e).check().Graph.Roots {
				bound := map[*wiring.ProviderConfig]int{}
				for _, b := range boundResources(root) {
					bound[b.ProviderConfig]++
					if b.ProviderConfig != nil && b.inChild {
						inChildren++
					}
				}
				m := root.RootModule
				for _, c := range m.ProviderConfigs {
					if served := m.Serves(c.Key).Blocks; c.Key.Provider.Known() && m.ProviderConfig(c.Key) == c && served != bound[c] {
						t.Errorf("%s, seed %d: %s serves %d resources, and %d are bound to it", e, seed, c, served, bound[c])
					}
				}
			}
		}
	}
	if inChildren < 100 {
		t.Errorf("only %d resources lie in child modules", inChildren)
	}
}
