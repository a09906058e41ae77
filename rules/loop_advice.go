package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/wiring"
)

// loopAdvice gives the form of a loop over providers that works in the module's engine.
func loopAdvice(m *wiring.Module, name string) string {
	if m.Engine == engine.OpenTofu {
		return fmt.Sprintf("Give the block one constant alias, and choose an instance by key:\n  %s.by_key[each.key]", name)
	}
	return "Write one provider block for each alias, and one call for each of them."
}
