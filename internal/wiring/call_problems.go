package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A CallKind is one way in which a call or an import selects a provider configuration and is refused.
type CallKind int

// The kinds.
const (
	ProviderArgumentInCall CallKind = iota + 1
	ProvidersAsBlock
	ProviderBlockInCall
	ReservedBlockInCall
	ProvidersNotMap
	KeyRepeated
	ItemRepeated
	ImportIntoModule
	ImportTargetSelectsNone
	ImportTargetSelectsOther
)

// A CallProblem is a fault in how a call or a run is written.
type CallProblem struct {
	Kind CallKind
	// Range is what is wrong, and First is what that repeats.
	Range, First text.Range
	// Argument is set for a fault of a whole argument, Block for a nested block and Item for an item of a providers map.
	Argument *syntax.Attribute
	Block    *syntax.Block
	Item     configs.PassedProviderConfig
}

// Problems returns the faults in how the call is written.
func (c *Call) Problems() (found []CallProblem) {
	for _, providers := range c.WrittenMaps {
		found = append(found, mapProblems(providers)...)
	}
	if c.Test != nil {
		return found
	}
	if a := c.Block.Attribute("provider"); a != nil {
		found = append(found, CallProblem{Kind: ProviderArgumentInCall, Range: a.NameRange, Argument: a})
	}
	for _, block := range c.Block.Blocks {
		p := CallProblem{Range: block.Header, Block: block}
		switch {
		case block.Type == "providers":
			p.Kind = ProvidersAsBlock
		case block.Type == "provider":
			p.Kind = ProviderBlockInCall
		case block.Type == "locals", block.Type == "lifecycle" && !c.From.Engine.Has(addrs.ModuleLifecycle):
			p.Kind = ReservedBlockInCall
		default:
			continue
		}
		found = append(found, p)
	}
	return found
}

func mapProblems(providers *configs.ProvidersMap) (found []CallProblem) {
	if providers.Malformed {
		return []CallProblem{{Kind: ProvidersNotMap, Range: providers.Attribute.Value.Range, Argument: providers.Attribute}}
	}
	seen := map[addrs.LocalProviderConfig]configs.PassedProviderConfig{}
	for _, item := range providers.Items {
		earlier, repeated := seen[item.InChild.LocalProviderConfig]
		if !repeated || !item.InChild.Readable() {
			seen[item.InChild.LocalProviderConfig] = item
			continue
		}
		p := CallProblem{Kind: KeyRepeated, Range: item.InChild.Range(), First: earlier.Range(), Item: item}
		if configs.Canonical(item.InParent.Expr) == configs.Canonical(earlier.InParent.Expr) {
			p.Kind = ItemRepeated
		}
		found = append(found, p)
	}
	return found
}

// ImportProblem returns why the engine refuses an import's provider argument, or 0; and the import's target, if it has a block.
func (m *Module) ImportProblem(i *configs.Import) (CallKind, *configs.Resource) {
	if i.Provider == nil || !i.Provider.Readable() {
		return 0, nil
	}
	switch target := m.ResourceBlock(configs.Managed, i.Type, i.Name); {
	case len(i.Modules) > 0:
		return ImportIntoModule, nil
	case target == nil:
	case target.Provider == nil:
		return ImportTargetSelectsNone, target
	case target.Provider.Readable() && !target.Provider.Names(i.Provider.LocalProviderConfig):
		return ImportTargetSelectsOther, target
	}
	return 0, nil
}

// ParseFault returns why a file does not parse, or nil. For a link out of the repository it sets outside and gives no details,
// since a link may lead to any file of the machine.
func (g *Graph) ParseFault(file configs.ParsedFile) (fault *syntax.Fault, outside bool) {
	if file.Source == nil && g.IsRemote(file.Path) {
		return nil, false // only this copy of the module may lack it
	}
	fault = file.Doc.Fault
	isLink := file.Source != nil && file.Source.Path != file.Path
	if fault == nil || !isLink || fault.Range.Generated() || vfs.Within(g.Repository, file.Source.Path) {
		return fault, false
	}
	return &syntax.Fault{Range: (&text.File{Path: file.Path}).Range(0, 0)}, true
}
