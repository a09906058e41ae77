package configs

import (
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A TestFile is one test file of a root. Its provider blocks are separate from those of the module.
type TestFile struct {
	ParsedFile
	// ProviderConfigs holds the provider and mock_provider blocks.
	ProviderConfigs []*ProviderConfig
	// Runs holds the run blocks. One without a Source runs the root module; one without Providers takes all of ProviderConfigs.
	Runs               []*ModuleCall
	ProviderConfigRefs []*ProviderConfigRef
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
			run := &ModuleCall{Name: block.Label(0), Block: block, Providers: readProvidersMap(block, t.addProviderConfigRef)}
			if run.Providers != nil {
				run.WrittenMaps = []*ProvidersMap{run.Providers}
			}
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
