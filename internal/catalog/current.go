package catalog

import (
	"cmp"

	"github.com/tfwire/tfwire/internal/addrs"
)

// Current returns the source under which a public provider is developed today, whichever of its old or
// borrowed addresses is given. Tables of facts about providers are keyed by it. It is "" on any other host.
func Current(p addrs.Provider) string {
	if !p.IsPublic() {
		return ""
	}
	if p.Namespace == "opentofu" {
		p.Namespace = addrs.HashiCorp // OpenTofu's own builds of the same source
	}
	source := cmp.Or(Lookup(p).AliasOf, p.Short())
	if l := load().bySource[source]; l != nil && l.Successor != "" && !l.Archived {
		return l.Successor
	}
	return source
}
