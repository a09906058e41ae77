package refactor

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// removedBlock returns the block that drops a resource from state without destroying it,
// and whether the engine's version allows such a block.
func removedBlock(m *wiring.Module, resource string) (rewrite.Item, bool) {
	items := []rewrite.Item{referenceItem("from", resource)}
	if m.Supports(addrs.RemovedLifecycle) {
		keep := rewrite.Item{Key: "destroy", Value: rewrite.Literal("false")}
		items = append(items, rewrite.Item{Key: "lifecycle", Value: rewrite.Block(keep)})
	}
	return rewrite.Item{Key: "removed", Value: rewrite.Block(items...)}, m.Supports(addrs.RemovedBlocks)
}

// RemovedBlock returns the lines of a removed block that does not destroy the resource,
// or nothing if the engine's version rules that out.
func RemovedBlock(m *wiring.Module, resource string) []string {
	block, admitted := removedBlock(m, resource)
	if !admitted {
		return nil
	}
	return strings.Split(rewrite.BlockText(&text.File{}, block), "\n")
}

// removeResource takes a local_file out of the files, and rewrites the references to it.
// If the engine has removed blocks, one takes its place.
func (p *Plan) removeResource(t *target, resource *configs.Resource) error {
	removed, admitted := removedBlock(t.module, resource.Address())
	for _, d := range t.definitions {
		if d.isOverride() || !admitted {
			p.RemoveBlock(d.Block)
		} else {
			p.ReplaceBlock(d.file.Doc, d.Block, removed)
		}
	}
	for _, block := range append(t.otherBlocks(), testBlocks(t.module.Roots)...) {
		if !bytes.Contains(block.Range().Bytes(), []byte(resource.Name)) {
			continue
		}
		for attribute := range block.AllAttributes() {
			if err := p.dropReferences(attribute, resource); err != nil {
				return err
			}
		}
	}
	return nil
}

// stateRemovals returns the commands that do the work of a removed block, for each root that has the resource.
func stateRemovals(m *wiring.Module, resource string) (tasks []finding.Task, err error) {
	cause := m.RuledOutBy(addrs.RemovedBlocks)
	reason := fmt.Sprintf("%s rules out a removed block. If a state has the resource, "+
		"take it out before the next apply, which would delete what it wrote", cause)
	for _, root := range m.Roots {
		prefixes, complete := root.AddressPrefixes(m)
		if !complete {
			return nil, fmt.Errorf("%s rules out removed blocks, and the resource has too many addresses to list", cause)
		}
		for _, prefix := range prefixes {
			if root.Kind != load.Tested {
				tasks = append(tasks, finding.Task{Root: root.Dir, Reason: reason, Command: root.Command("state", "rm", prefix+resource)})
			}
		}
	}
	return tasks, nil
}

// dropReferences rids an argument of its references to a local_file. An element of depends_on is removed,
// and a reference to filename becomes that argument's expression. Any other reference is an error.
func (p *Plan) dropReferences(attribute *syntax.Attribute, resource *configs.Resource) error {
	if attribute.Name == "depends_on" {
		p.RemoveElements(attribute, func(element *syntax.Expr) bool {
			ref, ok := addressIn(element)
			return ok && ref.is(resource.Type, resource.Name)
		})
		return nil
	}
	inUse := fmt.Errorf("%s refers to the resource", fileAndLine(attribute.NameRange))
	filename := &resource.Block.Attribute("filename").Value
	inModule := configs.IsConfigFile(filepath.Base(attribute.NameRange.File.Path))
	canInline := inModule && attribute.Name != "replace_triggered_by" && needsNoParentheses(filename)
	return p.EditCode(&attribute.Value, syntax.ParseTemplate, func(p *rewrite.Plan, code *syntax.Expr) error {
		content, _ := code.String()
		if attribute.Value.IsJSON() && strings.HasPrefix(content+".", resource.Address()+".") {
			return inUse
		}
		for _, ref := range referencesIn(code) {
			if !ref.is(resource.Type, resource.Name) {
				continue
			}
			if ref.name(2) != "filename" || !canInline {
				return inUse
			}
			p.Add(inline(ref.through(2), filename.Range.Text()))
		}
		return nil
	})
}

// inline replaces a reference with code. A quoted template replaces the "${" and "}" round the reference too.
func inline(r text.Range, code string) text.Edit {
	if whole, interpolated := interpolationOf(r); interpolated && strings.HasPrefix(code, `"`) {
		return text.Replace(whole, code[1:len(code)-1])
	}
	return text.Replace(r, code)
}

// needsNoParentheses reports whether an expression can be copied as it is into any other.
func needsNoParentheses(expr *syntax.Expr) bool {
	switch expr.Node().(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		// A JSON string without escapes is a native one too.
		return !strings.ContainsAny(expr.Range.Text(), "\n\\")
	}
	return false
}
