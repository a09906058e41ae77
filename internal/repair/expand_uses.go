package repair

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/eval"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// rewriteUses makes all that refers to the repeated call refer to its copies.
func (x *expansion) rewriteUses() error {
	for _, file := range x.module.Files {
		for _, block := range file.Doc.Blocks {
			// A moved block stays as it is: it chains into the new ones, from wherever the state stands.
			if block.Header == x.call.Block.Header || block.Type == "moved" {
				continue
			}
			if err := x.rewriteBlock(block); err != nil {
				return err
			}
		}
	}
	for _, root := range x.module.Roots {
		for _, test := range root.Tests {
			if err := x.rewriteTest(root, test); err != nil {
				return err
			}
		}
	}
	return x.addressedFromAbove()
}

func (x *expansion) rewriteTest(root *wiring.Root, test *wiring.Test) error {
	for _, block := range test.Doc.Blocks {
		target := root.Top
		for i, run := range test.Runs {
			if run.Block == block {
				target = test.Targets[i]
			}
		}
		// A block outside the runs holds for each of them.
		if target == x.module || block.Type != "run" && slices.Contains(test.Targets, x.module) {
			if err := x.rewriteBlock(block); err != nil {
				return err
			}
		}
	}
	return nil
}

// addressedFromAbove finds an address that leads to the call through another one.
func (x *expansion) addressedFromAbove() error {
	var blocks []*syntax.Block
	for _, above := range x.module.Above() {
		for _, file := range above.Files {
			blocks = slices.AppendSeq(slices.AppendSeq(blocks, file.Doc.BlocksOf("import")), file.Doc.BlocksOf("removed"))
		}
	}
	for _, root := range x.module.Roots {
		for _, test := range root.Tests {
			blocks = append(blocks, test.Doc.Blocks...)
		}
	}
	nested := regexp.MustCompile(`\.module\.` + regexp.QuoteMeta(x.call.Name) + wordEnd)
	for _, block := range blocks {
		if len(x.module.Callers) > 0 && nested.Match(block.Range().Bytes()) {
			return fmt.Errorf("%s addresses it from outside this module", place(block.Header))
		}
	}
	return nil
}

// addressBlocks are the blocks whose named argument is one address. They are repeated for an address without a key.
var addressBlocks = map[string]string{
	"import": "to", "removed": "from", "override_module": "target", "override_resource": "target", "override_data": "target",
}

func (x *expansion) rewriteBlock(block *syntax.Block) error {
	if !spelling("module", x.call.Name).Match(block.Range().Bytes()) {
		return nil
	}
	for _, attribute := range block.Attributes {
		var err error
		switch isList := attribute.Name == "depends_on" || block.Type == "plan_options"; {
		case !spelling("module", x.call.Name).Match(attribute.Value.Range.Bytes()):
		case attribute.Value.IsJSON() && (isList || addressBlocks[block.Type] == attribute.Name):
			err = cannotRewrite(attribute)
		case attribute.Value.IsJSON():
			err = x.rewriteJSON(attribute)
		case addressBlocks[block.Type] == attribute.Name:
			err = x.rewriteAddress(block, attribute)
		case isList:
			x.rewriteList(attribute)
		default:
			x.rewriteValue(attribute)
		}
		if err != nil {
			return err
		}
	}
	for _, inner := range block.Blocks {
		if err := x.rewriteBlock(inner); err != nil {
			return err
		}
	}
	return nil
}

func cannotRewrite(attribute *syntax.Attribute) error {
	return fmt.Errorf("its use at %s cannot be rewritten", place(attribute.NameRange))
}

func (x *expansion) usesOfCall(attribute *syntax.Attribute) []use {
	return slices.DeleteFunc(usesIn(&attribute.Value), func(u use) bool { return !u.is("module", x.call.Name) })
}

// renameInstance rewrites a use that picks one instance by a constant key, and reports whether it was one.
func (x *expansion) renameInstance(u use) bool {
	key := eval.Step(u.Traversal, 2)
	if index, ok := u.step(2).(hcl.TraverseIndex); ok {
		if word, err := convert.Convert(index.Key, cty.String); err == nil && word.IsKnown() && !word.IsNull() {
			key = word.AsString()
		}
	}
	i := slices.IndexFunc(x.copies, func(c callCopy) bool { return c.Word() == key })
	if i < 0 || u.step(2) == nil {
		return false
	}
	x.Replace(u.through(2), x.copies[i].address())
	return true
}

func (x *expansion) wholeCode() string {
	x.whole = x.newLocal(x.call.Name)
	return "local." + x.whole
}

func (x *expansion) rewriteValue(attribute *syntax.Attribute) {
	for _, u := range x.usesOfCall(attribute) {
		if !x.renameInstance(u) {
			x.Replace(u.through(1), x.wholeCode())
		}
	}
}

// rewriteJSON goes by the text, since escapes shift the places in a string. Every match must be a real use.
func (x *expansion) rewriteJSON(attribute *syntax.Attribute) error {
	value, uses := attribute.Value.Range, x.usesOfCall(attribute)
	matches := spelling("module", x.call.Name).FindAllSubmatchIndex(value.Bytes(), -1)
	if len(uses) != len(matches) {
		return cannotRewrite(attribute)
	}
	for _, match := range matches {
		x.Replace(value.File.Range(value.Start+match[2], value.Start+match[3]), x.wholeCode())
	}
	return nil
}

// rewriteList gives a list of addresses one element for each copy where it names no instance.
func (x *expansion) rewriteList(attribute *syntax.Attribute) {
	for _, u := range x.usesOfCall(attribute) {
		if _, keyed := u.step(2).(hcl.TraverseIndex); keyed && x.renameInstance(u) {
			continue
		}
		whole, separator := u.whole(), ", "
		if startsLine(whole.File, whole.Start) {
			separator = "," + whole.File.LineEnd() + indentAt(whole.File, whole.Start)
		}
		rest := ""
		if _, named := u.step(2).(hcl.TraverseAttr); named {
			rest = whole.File.Range(u.through(1).End, whole.End).Text()
		}
		x.Replace(whole, strings.Join(x.addresses(), rest+separator)+rest)
	}
}

// rewriteAddress follows one address. Without a key it stands for every instance, so its block is repeated.
func (x *expansion) rewriteAddress(block *syntax.Block, attribute *syntax.Attribute) error {
	for _, u := range x.usesOfCall(attribute) {
		_, keyed := u.step(2).(hcl.TraverseIndex)
		if keyed && x.renameInstance(u) {
			continue
		}
		if keyed || block.Type == "import" || len(spelling("module", x.call.Name).FindAllIndex(block.Range().Bytes(), 2)) > 1 {
			return cannotRewrite(attribute)
		}
		var blocks []string
		for _, c := range x.copies {
			blocks = append(blocks, edited(block.Range(), []edit.Edit{edit.Replace(u.through(1), c.address())}))
		}
		lineEnd := block.Header.File.LineEnd()
		x.Replace(block.Range(), strings.Join(blocks, lineEnd+lineEnd+indentAt(block.Header.File, block.Header.Start)))
	}
	return nil
}
