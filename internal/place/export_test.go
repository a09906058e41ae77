package place

import "github.com/tfwire/tfwire/internal/wiring"

// MayBeApart is what the owner summary of a root module says.
func MayBeApart(root *wiring.Root) bool {
	return newScreen().ownerSummaryOf(new(Evaluator), root, root.RootModule).apart
}
