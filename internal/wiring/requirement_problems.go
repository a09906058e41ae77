package wiring

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A RequirementKind is one way in which a provider requirement is miswritten.
type RequirementKind int

// The kinds. Each comment names the fields of RequirementProblem that its group sets, besides Name and Range.
const (
	// A required_providers block: Block, and Kept where it could be merged into another.
	BlockLabelled RequirementKind = iota + 1
	BlockAssigned
	BlockAtTopLevel
	BlockRepeated
	BlockInTestFile

	// An entry: Entry.
	EntryRepeated
	EntryAsBlock
	EntryNotObject
	EntryHasSourceAsVersion
	EntryHasUnknownKey
	EntryHasUnknownBuiltIn

	// An argument: Argument, and Err for a malformed source.
	SourceNotConstant
	SourceMalformed
	SourceHasUnderscore
	VersionNotConstant
	VersionMalformed
	VersionOfBuiltIn
	AliasesNotList

	// An item of configuration_aliases: Ref.
	AliasOfOtherName

	// A local name where it is declared or used, and as the key of a providers map.
	NameInvalid
	KeyNameInvalid

	// A provider function or a provider_meta block.
	FunctionWithoutEntry
	FunctionMalformed
	FunctionAliasUnsupported
	ProviderMetaNotConstant
	ProviderMetaRepeated
)

// A RequirementProblem is a fault in how a module declares a provider.
type RequirementProblem struct {
	Kind RequirementKind
	// Name is the local name that it is about, if any.
	Name string
	// Range is what is wrong, and First is what that repeats.
	Range, First text.Range
	// Meant is what should be written instead, or "". Certain is set when there is no doubt of that.
	Meant   string
	Certain bool
	// PassesValidate is set for a function call that validate may not evaluate.
	PassesValidate bool

	Block, Kept *configs.RequiredProviders
	Entry       *configs.RequiredProvider
	Argument    *configs.StringArgument
	Ref         *configs.ProviderConfigRef
	Err         error
}

// requirementCheck collects the problems of one module.
type requirementCheck struct {
	*Module
	found []RequirementProblem
}

func (c *requirementCheck) add(kind RequirementKind, p RequirementProblem) {
	p.Kind = kind
	c.found = append(c.found, p)
}

// RequirementProblems returns the faults in how the module and its test files declare providers.
func (m *Module) RequirementProblems() []RequirementProblem {
	c := &requirementCheck{Module: m}
	c.checkBlocks()
	for _, block := range m.RequiredProvidersBlocks {
		for _, entry := range block.Entries {
			c.checkEntry(entry)
		}
	}
	for _, b := range m.AllProviderBlocks() {
		if kind := b.versionProblem(); kind != 0 {
			c.addVersion(kind, b.Name, b.Version)
		}
	}
	c.checkNames()
	c.checkFunctions()
	c.checkProviderMetas()
	return c.found
}

func (c *requirementCheck) checkBlocks() {
	primary := where(c.RequiredProvidersBlocks, func(b *configs.RequiredProviders) bool { return !b.Override && b.Parent != nil })
	for _, block := range c.RequiredProvidersBlocks {
		p := RequirementProblem{Range: block.Block.Header, Block: block}
		switch {
		case len(block.Block.Labels) > 0:
			c.add(BlockLabelled, p)
		case block.Assigned:
			c.add(BlockAssigned, p)
		case block.Parent == nil:
			if len(primary) > 0 && !block.Override {
				p.Kept = primary[0]
			}
			c.add(BlockAtTopLevel, p)
		case !block.Override && len(primary) > 1 && block != c.blockToKeep(primary):
			p.Kept = c.blockToKeep(primary)
			p.First = p.Kept.Block.Header
			c.add(BlockRepeated, p)
		}
	}
	for _, test := range c.Tests {
		for _, block := range test.Doc.Blocks {
			if block.Type == "required_providers" || block.Type == "terraform" {
				c.add(BlockInTestFile, RequirementProblem{Range: block.Header, Block: &configs.RequiredProviders{Block: block}})
			}
		}
	}
}

// blockToKeep prefers a block that a person wrote, in the file that the repository keeps for that purpose.
func (c *requirementCheck) blockToKeep(blocks []*configs.RequiredProviders) *configs.RequiredProviders {
	rank := func(r *configs.RequiredProviders) int {
		switch file := r.Block.Header.File; {
		case configs.IsGenerated(file):
			return 2
		case strings.HasPrefix(filepath.Base(file.Path), c.Graph.RequirementsFile()+"."):
			return 0
		}
		return 1
	}
	return slices.MinFunc(blocks, func(a, b *configs.RequiredProviders) int { return rank(a) - rank(b) })
}

func (c *requirementCheck) checkNames() {
	add := func(kind RequirementKind, name string, at text.Range, canRename bool) {
		p := RequirementProblem{Name: name, Range: at}
		if meant := suggestLocalName(name); canRename && addrs.ValidLocalName(meant) {
			p.Meant = meant
		}
		c.add(kind, p)
	}
	for _, n := range c.LocalNames {
		if at := n.refusedAt(); !at.IsZero() {
			add(NameInvalid, n.Name, at, n.Entry == nil || c.Entry(suggestLocalName(n.Name)) == nil)
		}
	}
	for _, b := range c.AllProviderBlocks() {
		if !addrs.ValidLocalName(b.Name) && c.LocalName(b.Name) == nil && b.Test != nil {
			add(NameInvalid, b.Name, b.Block.Labels[0].Range, false)
		}
	}
	for _, call := range c.callsAndRuns() {
		for _, passed := range call.PassedProviders {
			if passed.Status == PassedInvalidName {
				add(KeyNameInvalid, passed.InChild.Name, passed.InChild.Range(), call.Test == nil)
			}
		}
	}
}

func suggestLocalName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

// refusedAt returns the first spot at which the engine refuses the spelling of the name, or the zero range.
func (n *LocalName) refusedAt() text.Range {
	if addrs.ValidLocalName(n.Name) {
		return text.Range{}
	}
	if n.Entry != nil && !n.valid() {
		return n.Entry.NameRange
	}
	for _, use := range n.Uses {
		// The engine itself puts the prefix of a resource type in lower case.
		byPrefix := use.Kind == ByImport || use.Resource != nil && use.Resource.ProviderRef == nil
		if use.Kind != ByFunction && (!byPrefix || !addrs.ValidProviderPart(n.Name)) {
			return use.Range
		}
	}
	return text.Range{}
}

func (c *requirementCheck) checkFunctions() {
	add := func(kind RequirementKind, call configs.ProviderFunctionCall) {
		c.add(kind, RequirementProblem{Name: call.Name, Range: call.Range, PassesValidate: !c.validateChecks(call)})
	}
	for _, call := range c.ProviderFunctionCalls {
		if call.Malformed {
			add(FunctionMalformed, call)
		} else if call.Alias != "" && !c.Engine.Has(addrs.FunctionAliases) {
			add(FunctionAliasUnsupported, call)
		}
	}
	for _, n := range c.LocalNames {
		if n.UsedBy(ByFunction) && c.Has(entryFor(n.Name)) == No && !n.FailsWithoutSource() {
			// One call stands for all, and best one that validate evaluates.
			calls := where(c.ProviderFunctionCalls, func(f configs.ProviderFunctionCall) bool { return f.Name == n.Name })
			add(FunctionWithoutEntry, calls[max(0, slices.IndexFunc(calls, c.validateChecks))])
		}
	}
}

var evaluatedBlocks = []string{"locals", "output", "module", "resource", "data", "ephemeral", "action", "variable", "check", "import"}

// validateChecks reports whether validate surely comes to a call. OpenTofu checks each; Terraform only those that it evaluates.
func (m *Module) validateChecks(f configs.ProviderFunctionCall) bool {
	if m.Engine == addrs.OpenTofu {
		return f.Block.Type != "removed"
	}
	if c := first(m.ProviderConfigs, func(c *ProviderConfig) bool { return c.Block == f.Block }); c != nil {
		return !f.Guarded && c.validated()
	}
	return !f.Guarded && slices.Contains(evaluatedBlocks, f.Block.Type)
}

func (c *requirementCheck) checkProviderMetas() {
	seen := map[addrs.Provider]text.Range{}
	for _, meta := range c.ProviderMetas {
		for _, a := range meta.Attributes {
			if _, constant := a.Value.Constant(); !constant {
				c.add(ProviderMetaNotConstant, RequirementProblem{Name: meta.Label(0), Range: a.Value.Range})
			}
		}
		provider := c.ResolveLocalName(meta.Label(0)).Provider
		if earlier, repeated := seen[provider]; repeated {
			c.add(ProviderMetaRepeated, RequirementProblem{Name: meta.Label(0), Range: meta.Header, First: earlier})
		} else if provider.Known() {
			seen[provider] = meta.Header
		}
	}
}
