package module

import "github.com/tfwire/tfwire/internal/syntax"

// A TestFile is one test file of a root. Its provider blocks have a scope of their own.
type TestFile struct {
	File
	// Configurations holds the provider and mock_provider blocks.
	Configurations []*Configuration
	Runs           []*Run
	References     []*Reference
}

// A Run is a run block.
type Run struct {
	Block *syntax.Block
	// Source names the module to run. It is nil for the root itself.
	Source *Setting
	// Providers is nil when the run takes all of its file's configurations.
	Providers *ProvidersMap
}

// NewTestFile reads a test file.
func NewTestFile(member Member) *TestFile {
	t := &TestFile{File: File{Member: member, Doc: member.Parse()}}
	for _, block := range t.Doc.Blocks {
		switch {
		case len(block.Labels) != 1:
		case block.Type == "provider" || block.Type == "mock_provider":
			t.Configurations = append(t.Configurations, readConfiguration(block))
		case block.Type == "run":
			run := &Run{Block: block, Providers: readProvidersMap(block, t.addReference)}
			if target := block.Block("module"); target != nil {
				run.Source = attributeSetting(target, "source")
			}
			t.Runs = append(t.Runs, run)
		}
	}
	return t
}

func (t *TestFile) addReference(expr *syntax.Expr, site Site, block *syntax.Block) *Reference {
	r := readReference(expr, site, block)
	t.References = append(t.References, r)
	return r
}

// Mock reports whether the block is a mock_provider.
func (c *Configuration) Mock() bool { return c.Block.Type == "mock_provider" }
