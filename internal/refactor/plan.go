// Package refactor builds the fixes that know Terraform: declare a provider, pass a configuration down,
// rename a local name, write a repeated call out for each instance.
package refactor

import "github.com/tfwire/tfwire/internal/rewrite"

// A Plan collects the steps of one fix. The zero Plan is empty. Entries and providers items
// that go into one block or one new file are written together, when Fix is called.
type Plan struct {
	rewrite.Plan
	declarations []*declaration
	passings     []*passing
	supplied     map[supply]bool
}

// writePending turns the entries and providers items that were asked for into edits.
func (p *Plan) writePending() {
	p.writePassings()
	p.writeDeclarations()
}
