package wiring

import (
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A BlockKind is one way in which a provider block is miswritten.
type BlockKind int

// The kinds.
const (
	SecondLabel BlockKind = iota + 1
	AliasNotIdentifier
	AliasUnquoted
	AliasNotConstant
	NothingToOverride
	ConfiguredTwice
	ReservedArgument
	ReservedBlock
	SecondEscapingBlock
	VersionInTestFile
	SettingInMock
	ForEachUnsupported
	ForEachWithoutAlias
	ForEachNotStatic
	ForEachSensitive
	ForEachEphemeral
	ForEachListOfStrings
	ForEachList
	ForEachWrongType
	EachWithoutForEach
	// ForEachShared is the only kind that validate accepts: a resource or a call has the same for_each as its provider.
	ForEachShared
)

// A BlockProblem is a fault of a provider block.
type BlockProblem struct {
	Kind   BlockKind
	Config *configs.ProviderConfig
	// Range is what is wrong, and Other is the other end of the fault, if it has one.
	Range, Other text.Range
	// Word is the label, argument, block or value that is at fault.
	Word string
	// Meant is the alias that should be written instead, or "".
	Meant string
	// Argument is set for ReservedArgument.
	Argument *syntax.Attribute
}

// BlockProblems returns the faults of the provider blocks in the module and its test files.
func (m *Module) BlockProblems() (found []BlockProblem) {
	add := func(c *configs.ProviderConfig, problems ...BlockProblem) {
		for _, p := range problems {
			if p.Kind != 0 {
				p.Config = c
				found = append(found, p)
			}
		}
	}
	type scopedName struct {
		test *Test
		addrs.LocalProviderConfig
	}
	seen := map[scopedName]text.Range{}
	for _, b := range m.AllProviderBlocks() {
		add(b.ProviderConfig, b.identityProblem())
		add(b.ProviderConfig, b.reservedNames()...)
		// OpenTofu lets a test file's later provider block replace an earlier one.
		mayRepeat := b.Override || b.BadAlias || b.Test != nil && !b.Mock() && m.Engine == addrs.OpenTofu
		name := scopedName{b.Test, b.LocalProviderConfig}
		if earlier, repeated := seen[name]; repeated && !mayRepeat {
			add(b.ProviderConfig, BlockProblem{Kind: ConfiguredTwice, Range: b.Block.Header, Other: earlier})
		} else if !mayRepeat {
			seen[name] = b.Block.Header
		}
	}
	for _, c := range m.ProviderConfigs {
		if c.hasInstances() {
			add(c.ProviderConfig, append(c.sharedForEach(), c.forEachValueProblem())...)
		} else if c.ForEach == nil && !c.BadAlias {
			add(c.ProviderConfig, c.eachWithoutForEach())
		}
	}
	return found
}

// identityProblem returns what leaves it unclear which configuration the block is, or the zero BlockProblem.
func (b ProviderBlock) identityProblem() BlockProblem {
	switch {
	case len(b.Block.Labels) > 1:
		return BlockProblem{Kind: SecondLabel, Range: b.Block.Labels[1].Range, Word: b.Block.Label(1)}
	case b.BadAlias:
		return b.aliasProblem()
	case b.Orphan && b.Module.Has(OtherMentionOf("provider")) == No:
		return BlockProblem{Kind: NothingToOverride, Range: b.Block.Header}
	case b.ForEach == nil:
	case !b.Module.Engine.Has(addrs.ProviderForEach):
		return BlockProblem{Kind: ForEachUnsupported, Range: b.ForEach.NameRange}
	case b.Alias == "":
		return BlockProblem{Kind: ForEachWithoutAlias, Range: b.ForEach.NameRange}
	}
	return BlockProblem{}
}

func (b ProviderBlock) aliasProblem() BlockProblem {
	alias := b.AliasArgument
	p := BlockProblem{Kind: AliasNotConstant, Range: alias.Value.Range, Word: alias.Text}
	switch r := configs.ReadProviderConfigRef(alias.Value); {
	case alias.Constant && r.Readable() && r.Name == b.Name: // alias = "aws.west"
		p.Kind, p.Meant = AliasNotIdentifier, r.Alias
	case alias.Constant:
		p.Kind = AliasNotIdentifier
	case r.Form == configs.Bare && r.Alias == "" && r.InstanceKey == nil && r.Name != "null":
		p.Kind, p.Meant = AliasUnquoted, r.Name
	}
	return p
}

func (b ProviderBlock) reservedNames() (found []BlockProblem) {
	if b.Mock() {
		return b.settingsInMock()
	}
	// A count that goes with a computed alias is part of that fault.
	computesAlias := b.AliasArgument != nil && !b.AliasArgument.Constant
	for _, a := range b.Block.Attributes {
		if a.Name == "source" || a.Name == "depends_on" || a.Name == "count" && !computesAlias {
			found = append(found, BlockProblem{Kind: ReservedArgument, Range: a.NameRange, Word: a.Name, Argument: a})
		}
	}
	for _, inner := range b.Block.Blocks {
		if inner.Type == "lifecycle" || inner.Type == "locals" {
			found = append(found, BlockProblem{Kind: ReservedBlock, Range: inner.Header, Word: inner.Type})
		} else if inner.Type == "_" && inner != b.Block.Block("_") {
			found = append(found, BlockProblem{Kind: SecondEscapingBlock, Range: inner.Header})
		}
	}
	if b.Version != nil && !b.allowsVersion() {
		found = append(found, BlockProblem{Kind: VersionInTestFile, Range: b.Version.Range})
	}
	return found
}

// settingsInMock returns the arguments and blocks of a mock_provider that the engine does not know.
func (b ProviderBlock) settingsInMock() (found []BlockProblem) {
	e := b.Module.Engine
	check := func(name string, at text.Range) {
		switch {
		case name == "source" && e.Has(addrs.MockSource), name == "override_during" && e.Has(addrs.MockOverrideDuring):
		case name == "alias", name == "for_each", strings.HasPrefix(name, "mock_"):
		case name == "override_during", !strings.HasPrefix(name, "override_"):
			found = append(found, BlockProblem{Kind: SettingInMock, Range: at, Word: name})
		}
	}
	for _, a := range b.Block.Attributes {
		check(a.Name, a.NameRange)
	}
	for _, inner := range b.Block.Blocks {
		check(inner.Type, inner.Header)
	}
	return found
}
