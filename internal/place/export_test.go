package place

import "github.com/tfwire/tfwire/internal/wiring"

// MayBeApart is what the pairing of a root module says.
func MayBeApart(root *wiring.Root) bool {
	return newScreen().pairingOf(new(Evaluator), root, root.RootModule).apart
}
