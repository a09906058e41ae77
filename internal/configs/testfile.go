package configs

import (
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A TestFile is one test file of a root. Its provider blocks have a scope of their own.
type TestFile struct {
	ParsedFile
	// ProviderConfigs holds the provider and mock_provider blocks.
	ProviderConfigs    []*ProviderConfig
	Runs               []*TestRun
	ProviderConfigRefs []*ProviderConfigRef
}

// A TestRun is a run block.
type TestRun struct {
	Block *syntax.Block
	// Source names the module to run. It is nil for the root itself.
	Source *StringArgument
	// Providers is nil when the run takes all of its file's configurations.
	Providers *ProvidersMap
}

// NewTestFile reads a test file.
func NewTestFile(file File) *TestFile {
	t := &TestFile{ParsedFile: ParsedFile{File: file, Doc: file.Parse()}}
	for _, block := range t.Doc.Blocks {
		switch {
		case len(block.Labels) != 1:
		case block.Type == "provider" || block.Type == "mock_provider":
			t.ProviderConfigs = append(t.ProviderConfigs, readProviderConfig(block))
		case block.Type == "run":
			run := &TestRun{Block: block, Providers: readProvidersMap(block, t.addProviderConfigRef)}
			if target := block.Block("module"); target != nil {
				run.Source = readStringArgument(target, "source")
			}
			t.Runs = append(t.Runs, run)
		}
	}
	return t
}

func (t *TestFile) addProviderConfigRef(expr *syntax.Expr, site RefSite, block *syntax.Block) *ProviderConfigRef {
	r := readProviderConfigRef(expr, site, block)
	t.ProviderConfigRefs = append(t.ProviderConfigRefs, r)
	return r
}

// Mock reports whether the block is a mock_provider.
func (c *ProviderConfig) Mock() bool { return c.Block.Type == "mock_provider" }
