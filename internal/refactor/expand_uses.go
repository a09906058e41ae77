package refactor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// rewriteUses makes all that refers to the repeated call refer to its copies.
func (x *expansion) rewriteUses() error {
	for _, block := range x.otherBlocks() {
		if err := x.rewriteBlock(block); err != nil {
			return err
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
	runsIt := func(run *wiring.Call) bool { return run.To == x.module }
	for _, block := range test.Doc.Blocks {
		target := root.RootModule
		for _, run := range test.Calls {
			if run.Block == block {
				target = run.To
			}
		}
		// A block outside the runs holds for each of them.
		if target == x.module || block.Type != "run" && slices.ContainsFunc(test.Calls, runsIt) {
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
	for _, above := range x.module.Ancestors() {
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
			return fmt.Errorf("%s addresses it from outside this module", lineName(block.Header))
		}
	}
	return nil
}

// addressBlocks are the blocks whose named argument is one address. They are repeated for an address without a key.
var addressBlocks = map[string]string{
	"import": "to", "removed": "from", "override_module": "target", "override_resource": "target", "override_data": "target",
}

func (x *expansion) rewriteBlock(block *syntax.Block) error {
	if !spellingOf("module", x.call.Name).Match(block.Range().Bytes()) {
		return nil
	}
	for _, attribute := range block.Attributes {
		var err error
		switch isList := attribute.Name == "depends_on" || block.Type == "plan_options"; {
		case !spellingOf("module", x.call.Name).Match(attribute.Value.Range.Bytes()):
		case addressBlocks[block.Type] == attribute.Name:
			err = x.rewriteAddress(block, attribute)
		case isList:
			x.rewriteList(attribute)
		default:
			err = x.rewriteValue(attribute)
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
	return fmt.Errorf("its use at %s cannot be rewritten", lineName(attribute.NameRange))
}

func (x *expansion) usesOfCall(code *syntax.Expr) []use {
	return slices.DeleteFunc(usesIn(code), func(u use) bool { return !u.is("module", x.call.Name) })
}

// chosenCopy returns the copy that a use picks by a constant key.
func (x *expansion) chosenCopy(u use) (callCopy, bool) {
	key := u.name(2)
	if index, ok := u.selector().(hcl.TraverseIndex); ok {
		if word, err := convert.Convert(index.Key, cty.String); err == nil && word.IsKnown() && !word.IsNull() {
			key = word.AsString()
		}
	}
	i := slices.IndexFunc(x.copies, func(c callCopy) bool { return c.Word() == key })
	if i < 0 || u.selector() == nil {
		return callCopy{}, false
	}
	return x.copies[i], true
}

func (x *expansion) rewriteValue(attribute *syntax.Attribute) error {
	edits, err := rewrite.ChangeExpr(&attribute.Value, syntax.ParseTemplate, func(code *syntax.Expr) ([]text.Edit, error) {
		// A JSON string such as this is an address in a block that tfwire does not know.
		if spelt, _ := code.String(); attribute.Value.IsJSON() && strings.HasPrefix(spelt, "module.") && spellingOf("module", x.call.Name).MatchString(spelt) {
			return nil, cannotRewrite(attribute)
		}
		var edits []text.Edit
		for _, u := range x.usesOfCall(code) {
			if c, chosen := x.chosenCopy(u); chosen {
				edits = append(edits, text.Replace(u.through(2), c.address()))
			} else {
				x.whole = x.newLocal(x.call.Name)
				edits = append(edits, text.Replace(u.through(1), "local."+x.whole))
			}
		}
		return edits, nil
	})
	x.Add(edits...)
	return err
}

// addressesFor returns what takes the place of an address: one if it picks an instance, else one for each copy.
func (x *expansion) addressesFor(u use) (addresses []string, picked bool) {
	rest := func(index int) string { return u.file.Range(u.through(index).End, u.whole().End).Text() }
	_, keyed := u.selector().(hcl.TraverseIndex)
	if c, chosen := x.chosenCopy(u); keyed && chosen {
		return []string{c.address() + rest(2)}, true
	}
	for _, address := range x.addresses() {
		if !keyed {
			address += rest(1)
		}
		addresses = append(addresses, address)
	}
	return addresses, false
}

// rewriteList gives a list of addresses one element for each copy where it names no instance.
func (x *expansion) rewriteList(attribute *syntax.Attribute) {
	elements, _ := attribute.Value.Elements()
	for _, element := range elements {
		u, ok := addressIn(element)
		if !ok || !u.is("module", x.call.Name) {
			continue
		}
		file, separator := element.Range.File, ", "
		if rewrite.StartsLine(file, element.Range.Start) {
			separator = "," + file.LineEnd() + rewrite.IndentAt(file, element.Range.Start)
		}
		addresses, _ := x.addressesFor(u)
		for i, address := range addresses {
			addresses[i] = rewrite.Reference(address).Lines(rewrite.DialectOf(element))[0]
		}
		x.Replace(element.Range, strings.Join(addresses, separator))
	}
}

// rewriteAddress follows one address. Without a key it stands for every instance, so its block is repeated.
func (x *expansion) rewriteAddress(block *syntax.Block, attribute *syntax.Attribute) error {
	u, ok := addressIn(&attribute.Value)
	if _, quoted := attribute.Value.String(); quoted && block.Dialect == syntax.Native {
		return cannotRewrite(attribute)
	}
	if !ok || !u.is("module", x.call.Name) {
		return nil
	}
	addresses, picked := x.addressesFor(u)
	if picked {
		// What follows the constant steps, such as an import's [each.key], stays.
		edits, err := rewrite.ChangeExpr(&attribute.Value, syntax.ParseExpression, func(code *syntax.Expr) ([]text.Edit, error) {
			return []text.Edit{text.Replace(code.Range.File.Range(u.whole().Start, u.whole().End), addresses[0])}, nil
		})
		x.Add(edits...)
		return err
	}
	_, keyed := u.selector().(hcl.TraverseIndex)
	if keyed || block.Type == "import" || block.Dialect == syntax.JSON || len(spellingOf("module", x.call.Name).FindAllIndex(block.Range().Bytes(), 2)) > 1 {
		return cannotRewrite(attribute)
	}
	var blocks []string
	for _, address := range addresses {
		blocks = append(blocks, rewrite.Edited(block.Range(), []text.Edit{text.Replace(attribute.Value.Range, address)}))
	}
	lineEnd := block.Header.File.LineEnd()
	x.Replace(block.Range(), strings.Join(blocks, lineEnd+lineEnd+rewrite.IndentAt(block.Header.File, block.Header.Start)))
	return nil
}
