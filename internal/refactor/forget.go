package refactor

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// removedBlock returns the block that drops a resource from state and leaves its object, if the engine may have one.
func removedBlock(m *wiring.Module, resource string) (rewrite.Item, bool) {
	members := []rewrite.Item{{Key: "from", Value: rewrite.Reference(resource)}}
	if m.Supports(addrs.RemovedLifecycle) {
		members = append(members, rewrite.Item{Key: "lifecycle", Value: rewrite.Block(rewrite.Item{Key: "destroy", Value: rewrite.Literal("false")})})
	}
	return rewrite.Item{Key: "removed", Value: rewrite.Block(members...)}, m.Supports(addrs.RemovedBlocks)
}

// RemovedBlock returns the lines of a removed block that keeps a resource's object,
// or nothing if required_version rules that out.
func RemovedBlock(m *wiring.Module, resource string) []string {
	block, admitted := removedBlock(m, resource)
	if !admitted {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.Join(rewrite.ItemLines([]rewrite.Item{block}, syntax.Native), "\n"), "\t", "  "), "\n")
}

// forget puts a removed block in the place of a local_file, and takes care of what refers to it.
func (p *Plan) forget(o *object, resource *configs.Resource) error {
	removed, admitted := removedBlock(o.module, resource.Address())
	if !admitted {
		return errors.New("required_version rules out removed blocks")
	}
	for _, d := range o.definitions {
		switch file := d.Header.File; {
		case d.isOverride():
			p.RemoveBlock(d.Block)
		case d.Dialect == syntax.Native:
			p.Replace(d.Range(), rewrite.LayOut(file, "", append(commentsIn(d.Range()), rewrite.ItemLines([]rewrite.Item{removed}, syntax.Native)...)))
		case d.file.Doc.Block("removed") == nil && !sharesProperty(d):
			p.Replace(d.Property, strings.TrimLeft(rewrite.JSONAfter(d.Property, rewrite.ItemLines([]rewrite.Item{removed}, syntax.JSON)), ","+rewrite.WhiteSpace))
		default:
			p.RemoveBlock(d.Block).AddJSONBlocks(d.file.Doc, d.Block, "removed", removed.Value)
		}
	}
	blocks := o.otherBlocks()
	for _, root := range o.module.Roots {
		for _, test := range root.Tests {
			blocks = append(blocks, test.Doc.Blocks...)
		}
	}
	for _, block := range blocks {
		if !bytes.Contains(block.Range().Bytes(), []byte(resource.Name)) {
			continue
		}
		for attribute := range block.AllAttributes() {
			if err := p.release(attribute, resource); err != nil {
				return err
			}
		}
	}
	return nil
}

func sharesProperty(d definition) bool {
	return slices.ContainsFunc(d.file.Doc.Blocks, func(other *syntax.Block) bool { return other != d.Block && other.Property == d.Property })
}

func commentsIn(r text.Range) []string {
	var comments []string
	tokens, _ := hclsyntax.LexConfig(r.Bytes(), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimRight(string(token.Bytes), rewrite.WhiteSpace))
		}
	}
	return comments
}

// release frees an argument of a local_file. A depends_on only waited for the file, and the filename
// is what the resource was given. Any other use stops the fix.
func (p *Plan) release(attribute *syntax.Attribute, resource *configs.Resource) error {
	if attribute.Name == "depends_on" {
		p.dropElements(attribute, func(element *syntax.Expr) bool {
			u, ok := addressIn(element)
			return ok && u.is(resource.Type, resource.Name)
		})
		return nil
	}
	inUse := fmt.Errorf("%s refers to the resource", lineName(attribute.NameRange))
	filename := &resource.Block.Attribute("filename").Value
	edits, err := rewrite.ChangeExpr(&attribute.Value, syntax.ParseTemplate, func(code *syntax.Expr) ([]text.Edit, error) {
		if spelt, _ := code.String(); attribute.Value.IsJSON() && strings.HasPrefix(spelt+".", resource.Address()+".") {
			return nil, inUse
		}
		var edits []text.Edit
		for _, u := range usesIn(code) {
			switch {
			case !u.is(resource.Type, resource.Name):
			case u.name(2) != "filename" || attribute.Name == "replace_triggered_by" || !standsAnywhere(filename) || !configs.IsConfigFile(filepath.Base(attribute.NameRange.File.Path)):
				return nil, inUse
			default:
				edits = append(edits, splice(u.through(2), filename.Range.Text()))
			}
		}
		return edits, nil
	})
	p.Add(edits...)
	return err
}

// splice puts code in the place of a reference. A plain template takes the place of the interpolation round it too.
func splice(reference text.Range, code string) text.Edit {
	file := reference.File
	interpolated := bytes.HasSuffix(file.Bytes[:reference.Start], []byte("${")) && bytes.HasPrefix(file.Bytes[reference.End:], []byte("}"))
	if interpolated && strings.HasPrefix(code, `"`) {
		return text.Replace(file.Range(reference.Start-2, reference.End+1), code[1:len(code)-1])
	}
	return text.Replace(reference, code)
}

// standsAnywhere reports whether an expression can be copied into any other without brackets.
func standsAnywhere(expr *syntax.Expr) bool {
	switch expr.Node().(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		// A JSON string without escapes is a native one too.
		return !strings.ContainsAny(expr.Range.Text(), "\n\\")
	}
	return false
}

// dropElements takes elements out of an argument's list, and the argument too if that leaves none.
func (p *Plan) dropElements(attribute *syntax.Attribute, unwanted func(*syntax.Expr) bool) {
	elements, _ := attribute.Value.Elements()
	lastKept := len(elements) - 1
	for lastKept >= 0 && unwanted(elements[lastKept]) {
		lastKept--
	}
	if lastKept < 0 && len(elements) > 0 {
		p.RemoveValue(attribute.Range(), &attribute.Value)
		return
	}
	for i, element := range elements {
		switch file := element.Range.File; {
		case !unwanted(element):
		case i > lastKept && !element.IsJSON() && !rewrite.StartsLine(file, element.Range.Start):
			p.Replace(file.Range(elements[i-1].Range.End, element.Range.End), "")
		default:
			p.RemoveValue(element.Range, element)
		}
	}
}
