package refactor

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// blockObstacle says why a provider block cannot leave its module, whatever its settings are.
func blockObstacle(c *wiring.ProviderConfig) error {
	m := c.Module
	sameConfig := func(other *configs.ProviderConfig) bool { return other.LocalProviderConfig == c.LocalProviderConfig }
	inBlock := func(f configs.ProviderFunctionCall) bool { return f.Block == c.Block }
	switch n := m.LocalName(c.Name); {
	case m.Installed || m.Graph.IsRemote(c.Block.Header.File.Path):
		return errors.New("it lies in a remote module")
	case !m.Complete():
		return unseenFilesObstacle(m)
	case c.ForEach != nil:
		return fmt.Errorf("%s has for_each, and a call cannot pass all its instances", c)
	case c.BadAlias || m.ProviderConfig(c.Key) != c || n == nil || !n.HasRightProvider():
		return fmt.Errorf("the source or the alias of %s must be mended first", c)
	case c.Override || count(m.ProviderBlocks, sameConfig) > 1:
		return fmt.Errorf("an override file or a second block defines %s", c)
	case slices.ContainsFunc(m.ProviderFunctionCalls, inBlock):
		return fmt.Errorf("%s calls a provider's function", c)
	}
	return sharedFileObstacle(m, c.Block.Header.File)
}

// calledModuleObstacle says why a module cannot ask its callers for a configuration: someone who runs it would not pass it.
func calledModuleObstacle(m *wiring.Module, alias string) error {
	g, name := m.Graph, moduleName(m)
	switch oldRoot, hasOldRoot := g.OldReaders[m.Dir]; {
	case m.Installed:
		return errors.New("a remote module calls it")
	case isTested(m):
		return fmt.Errorf("a test runs %s, and would lack the configuration", name)
	case len(m.RootOf) > 0 || m.IsUnitSource():
		return fmt.Errorf("%s is both called and run as a root", name)
	case onlyExamplesCall(m):
		return fmt.Errorf("only examples call %s, so its real callers cannot be seen", name)
	case g.UnseenCallers[m.Dir]:
		return fmt.Errorf("%s may have callers that cannot be seen", name)
	case hasOldRoot:
		return fmt.Errorf("%q, which is written for Terraform before 0.13, calls %s", g.FromTop(oldRoot), name)
	case alias != "" && !m.Supports(addrs.ConfigurationAliases):
		return fmt.Errorf("%s rules out configuration_aliases", m.RuledOutBy(addrs.ConfigurationAliases))
	}
	return unseenFilesObstacle(m)
}

// rootObstacle says why the block cannot stay in a directory that nothing calls.
func rootObstacle(dir moduleDir) error {
	for _, m := range dir {
		isRun := func(root *wiring.Root) bool { return root.Kind == load.Deployable && !root.MainlyCalled() }
		if !slices.ContainsFunc(m.RootOf, isRun) {
			return fmt.Errorf("the block would end in %s, which is no root and whose callers cannot be seen", moduleName(m))
		}
		if err := unseenFilesObstacle(m); err != nil {
			return err
		}
	}
	return nil
}

// callObstacle says why a module block cannot pass the configuration. It takes a Call of each module that has the block.
func callObstacle(calls []*wiring.Call, b liftedBlock) error {
	if err := sharedFileObstacle(calls[0].From, calls[0].Block.Header.File); err != nil {
		return err
	}
	for _, call := range calls {
		definitions := definitionsIn(call.From.Files, call.Block)
		switch {
		case !call.From.Complete():
			return unseenFilesObstacle(call.From)
		case len(definitions) != 1 || definitions[0].isOverride() || call.Block.Header.Compare(calls[0].Block.Header) != 0:
			return fmt.Errorf("an override file or a second block defines %s", callName(call))
		case !call.Source.Constant || !strings.HasPrefix(call.Source.Text, "."):
			return fmt.Errorf("%s has no constant local source, so it may get another version of the module", callName(call))
		case call.ProvidersUnknown:
			return fmt.Errorf("the providers of %s cannot be read", callName(call))
		case call.PassedAs(b.config()) != nil:
			return fmt.Errorf("%s passes another configuration as %s", callName(call), b.config())
		}
	}
	return nil
}

func sharedFileObstacle(m *wiring.Module, file *text.File) error {
	switch path := m.Graph.FromTop(file.Path); {
	case m.Graph.IsRemote(file.Path):
		return errors.New("a remote module calls it")
	case len(file.Origins) > 0 || configs.IsGenerated(file):
		return fmt.Errorf("%s is generated", path)
	case filepath.Dir(file.Path) != m.Dir || m.Graph.IsLinkedTo(file.Path):
		return fmt.Errorf("%s is shared through a link", path)
	}
	return nil
}

// unseenFilesObstacle fails if files that the module lacks under this engine could change what a lift reads or writes.
func unseenFilesObstacle(m *wiring.Module) error {
	if !m.Complete() {
		return fmt.Errorf("%s has files that do not parse, or may gain some from another tool", moduleName(m))
	}
	matters := func(b *syntax.Block) bool {
		return slices.Contains([]string{"provider", "module", "variable", "locals"}, b.Type)
	}
	for _, file := range otherEngineFiles(m) {
		if slices.ContainsFunc(file.Doc.Blocks, matters) {
			return fmt.Errorf("%s gives the other engine another version of the module", m.Graph.FromTop(file.Path))
		}
	}
	return nil
}

func isTested(m *wiring.Module) bool {
	for _, root := range m.Roots {
		for _, test := range root.Tests {
			if slices.ContainsFunc(test.Calls, func(run *wiring.Call) bool { return run.To == m }) {
				return true
			}
		}
	}
	return len(configs.ListTestFiles(m.Graph.Store, m.Dir)) > 0
}

var inExamples = regexp.MustCompile(`(?i)(^|/)_?(examples?|samples?)(/|$)`)

// onlyExamplesCall reports whether the module is published, and is itself no part of an example.
func onlyExamplesCall(m *wiring.Module) bool {
	isExample := func(m *wiring.Module) bool { return inExamples.MatchString(m.Graph.FromTop(m.Dir)) }
	return !isExample(m) && !slices.ContainsFunc(m.Callers, func(c *wiring.Call) bool { return !isExample(c.From) })
}

func count[T any](items []T, meets func(T) bool) (n int) {
	for _, item := range items {
		if meets(item) {
			n++
		}
	}
	return n
}

func moduleName(m *wiring.Module) string {
	if m.Dir == m.Graph.Repository {
		return "the top module"
	}
	return fmt.Sprintf("the module in %q", m.Graph.FromTop(m.Dir))
}

func callName(call *wiring.Call) string {
	return fmt.Sprintf("the call %q in %s", call.Name, call.From.Graph.FromTop(call.Block.Header.File.Path))
}
