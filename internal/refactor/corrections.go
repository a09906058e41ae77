package refactor

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Correct gives an argument the string that was meant. It is abandoned if that is "".
func (p *Plan) Correct(argument *configs.StringArgument, meant string) *rewrite.Plan {
	if meant == "" {
		return p.Abandon()
	}
	return p.Set(argument.Value, rewrite.String(meant))
}

// RemoveArgument takes out an argument, or an item of an entry.
func (p *Plan) RemoveArgument(argument *configs.StringArgument) *rewrite.Plan {
	return p.RemoveValue(argument.Range, argument.Value)
}

// RemoveProviderArgument takes out the provider argument that holds a reference.
func (p *Plan) RemoveProviderArgument(r *configs.ProviderConfigRef) *rewrite.Plan {
	return p.RemoveValue(r.Block.Attribute("provider").Range(), r.Expr)
}

// MoveSourceToEntry moves a source argument from a provider block to the name's entry. It is abandoned
// for any other argument, and for a source that is malformed or differs from the entry's.
func (p *Plan) MoveSourceToEntry(n *wiring.LocalName, argument *syntax.Attribute) *rewrite.Plan {
	source, _ := argument.Value.String()
	if _, err := addrs.ParseProvider(source, n.Module.Engine); err != nil || argument.Name != "source" || n.Explicit() && !n.HasSource(source) {
		return p.Abandon()
	}
	if !n.Explicit() {
		p.DeclareSource(n, source)
	}
	return p.RemoveValue(argument.Range(), &argument.Value)
}

// MoveVersionToEntry moves the version argument of a provider block to the name's entry.
// That is unsafe if a comment may explain the constraint, since the comment stays behind.
func (p *Plan) MoveVersionToEntry(n *wiring.LocalName, c *configs.ProviderConfig) *rewrite.Plan {
	isAlone := len(c.Block.Attributes)+len(c.Block.Blocks) == 1
	if rewrite.HasCommentBeside(c.Version.Range) || !c.HasArguments() && rewrite.HasCommentBeside(c.Block.Header) {
		p.MarkUnsafe()
	}
	p.DeclareVersion(n, c.Version.Text)
	if isAlone && c.Block.Dialect == syntax.Native && len(rewrite.Comments(c.Block.Braces)) == 0 {
		return p.Replace(c.Block.Braces, "{}")
	}
	return p.RemoveArgument(c.Version)
}

// ReplaceEmptyBlocks replaces a child's empty provider blocks with an entry and configuration_aliases.
// That is unsafe if some call passes nothing for a block, since the child then starts to use its caller's configuration.
func (p *Plan) ReplaceEmptyBlocks(n *wiring.LocalName, blocks []*wiring.ProviderConfig) *Plan {
	p.Declare(n)
	for _, c := range blocks {
		p.RemoveProviderBlock(c)
		notPassing := n.Module.CallersNotPassing(c.LocalProviderConfig)
		if len(notPassing) > 0 {
			p.MarkUnsafe()
		}
		if c.Alias != "" && (len(notPassing) == 0 || len(n.Module.RefsTo(c.LocalProviderConfig)) > 0) {
			p.DeclareAlias(n, c.Alias)
			for _, call := range notPassing {
				p.PassProvider(call, n, c.Alias)
			}
		}
	}
	return p
}

// PassMissingAliases makes a call pass each of its MissingAliases. Correcting an item that seems meant for one is unsafe.
func (p *Plan) PassMissingAliases(call *wiring.Call) *Plan {
	for _, missing := range call.MissingAliases {
		item := missing.Misspelt
		if item == nil {
			p.PassProvider(call, call.To.LocalName(missing.Name), missing.Alias)
			continue
		}
		p.ReplaceWord(item.InChild.Range(), item.InChild.String(), missing.String()).MarkUnsafe()
		if missing.Reversed {
			p.ReplaceWord(item.InParent.Range(), missing.String(), item.InChild.String())
		}
	}
	return p
}

// RespellRefs makes references name another configuration.
func (p *Plan) RespellRefs(refs []*configs.ProviderConfigRef, meant string) *Plan {
	for _, r := range refs {
		p.ReplaceWord(r.Range(), r.String(), meant)
	}
	return p
}

// DropInstanceKeys takes the keys off references. That is unsafe if a key varies, since several configurations were then meant.
func (p *Plan) DropInstanceKeys(refs []wiring.Ref) *Plan {
	for _, r := range refs {
		if _, constant := r.InstanceKey.Constant(); !constant {
			p.MarkUnsafe()
		}
		p.Set(r.Expr, rewrite.Reference(r.String()))
	}
	return p
}

// WriteMeantConfigs replaces computed references with the configurations that they come to, and returns those.
// It is abandoned if the files do not show one.
func (p *Plan) WriteMeantConfigs(refs []wiring.Ref) (written []addrs.LocalProviderConfig) {
	for _, r := range refs {
		meant, known := r.MeantConfig()
		if !known {
			p.Abandon()
			break
		}
		p.Set(r.Expr, rewrite.Reference(meant.String()))
		written = append(written, meant)
	}
	return written
}
