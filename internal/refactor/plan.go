// Package refactor builds the fixes that know Terraform: declare a provider, pass a provider configuration down,
// rename a local name, replace a call that has count or for_each with one call for each instance.
package refactor

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Plan is a rewrite.Plan that can also declare and pass providers. The zero Plan is empty.
// New entries and providers items wait until Fix, so that all those for one block are written together.
type Plan struct {
	rewrite.Plan
	declarations []*declaration
	passed       []*passedProviders
	supplied     map[supply]bool
}

// writePending turns the entries and providers items that were asked for into edits.
func (p *Plan) writePending() {
	p.writePassedProviders()
	p.writeDeclarations()
}

// blocksIn returns the top-level blocks of the files.
func blocksIn(files []configs.ParsedFile) []*syntax.Block {
	var blocks []*syntax.Block
	for _, file := range files {
		blocks = append(blocks, file.Doc.Blocks...)
	}
	return blocks
}

// testBlocks returns the top-level blocks of the roots' test files.
func testBlocks(roots []*wiring.Root) []*syntax.Block {
	var blocks []*syntax.Block
	for _, root := range roots {
		for _, test := range root.Tests {
			blocks = append(blocks, test.Doc.Blocks...)
		}
	}
	return blocks
}

// fileAndLine returns a position for a message, such as "main.tf:7".
func fileAndLine(r text.Range) string {
	return fmt.Sprintf("%s:%d", filepath.Base(r.File.Path), r.StartPosition().Line)
}

func stringItem(key, value string) rewrite.Item {
	return rewrite.Item{Key: key, Value: rewrite.String(value)}
}

func referenceItem(key, code string) rewrite.Item {
	return rewrite.Item{Key: key, Value: rewrite.Reference(code)}
}
