package refactor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// rewriteReferences makes every reference to the call, in the module and in its tests, refer to the copies.
func (x *expansion) rewriteReferences() error {
	blocks := x.otherBlocks()
	for _, root := range x.module.Roots {
		for _, test := range root.Tests {
			blocks = append(blocks, blocksTesting(x.module, root, test)...)
		}
	}
	return cmp.Or(x.rewriteBlocks(blocks), x.checkAddressesInCallers())
}

// blocksTesting returns the blocks of a root's test file whose references are those of m.
func blocksTesting(m *wiring.Module, root *wiring.Root, test *wiring.Test) []*syntax.Block {
	var blocks []*syntax.Block
	runsIt := func(run *wiring.Call) bool { return run.To == m }
	for _, block := range test.Doc.Blocks {
		tested := root.RootModule
		for _, run := range test.Calls {
			if run.Block == block {
				tested = run.To
			}
		}
		// A block outside the runs applies to each of them.
		if tested == m || block.Type != "run" && slices.ContainsFunc(test.Calls, runsIt) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// checkAddressesInCallers fails if a calling module or a test has an address such as module.outer.module.NAME.
func (x *expansion) checkAddressesInCallers() error {
	var blocks []*syntax.Block
	for _, ancestor := range x.module.Ancestors() {
		for _, file := range ancestor.Files {
			blocks = slices.AppendSeq(blocks, file.Doc.BlocksOf("import"))
			blocks = slices.AppendSeq(blocks, file.Doc.BlocksOf("removed"))
		}
	}
	nested := regexp.MustCompile(`\.module\.` + regexp.QuoteMeta(x.call.Name) + wordEnd)
	for _, block := range append(blocks, testBlocks(x.module.Roots)...) {
		if len(x.module.Callers) > 0 && nested.Match(block.Range().Bytes()) {
			return fmt.Errorf("%s addresses it from outside this module", fileAndLine(block.Header))
		}
	}
	return nil
}

// addressArguments gives, by block type, the argument that takes one address.
var addressArguments = map[string]string{
	"import": "to", "removed": "from",
	"override_module": "target", "override_resource": "target", "override_data": "target",
}

// rewriteBlocks rewrites blocks and those nested in them. It returns the first error.
func (x *expansion) rewriteBlocks(blocks []*syntax.Block) (err error) {
	for _, block := range blocks {
		for _, attribute := range block.Attributes {
			switch {
			case !x.pattern.Match(attribute.Value.Range.Bytes()):
			case addressArguments[block.Type] == attribute.Name:
				err = cmp.Or(err, x.rewriteAddress(block, attribute))
			case attribute.Name == "depends_on" || block.Type == "plan_options":
				x.rewriteList(attribute)
			default:
				err = cmp.Or(err, x.rewriteValue(attribute))
			}
		}
		err = cmp.Or(err, x.rewriteBlocks(block.Blocks))
	}
	return err
}

func cannotRewrite(attribute *syntax.Attribute) error {
	return fmt.Errorf("its use at %s cannot be rewritten", fileAndLine(attribute.NameRange))
}

// chosenCopy returns the copy that a reference picks by a constant key.
func (x *expansion) chosenCopy(ref reference) (callCopy, bool) {
	key := ref.name(2)
	if index, ok := ref.selector().(hcl.TraverseIndex); ok {
		if word, err := convert.Convert(index.Key, cty.String); err == nil && word.IsKnown() && !word.IsNull() {
			key = word.AsString()
		}
	}
	i := slices.IndexFunc(x.copies, func(c callCopy) bool { return c.Word() == key })
	if i < 0 || ref.selector() == nil {
		return callCopy{}, false
	}
	return x.copies[i], true
}

func (x *expansion) rewriteValue(attribute *syntax.Attribute) error {
	return x.EditCode(&attribute.Value, syntax.ParseTemplate, func(p *rewrite.Plan, code *syntax.Expr) error {
		// A JSON string such as "module.NAME" is an address, in a block that tfwire does not know.
		content, _ := code.String()
		if attribute.Value.IsJSON() && strings.HasPrefix(content, "module.") && x.pattern.MatchString(content) {
			return cannotRewrite(attribute)
		}
		for _, ref := range referencesIn(code) {
			switch c, chosen := x.chosenCopy(ref); {
			case !ref.is("module", x.call.Name):
			case chosen:
				p.Replace(ref.through(2), c.address())
			default:
				x.instancesLocal = x.newLocal(x.call.Name)
				p.Replace(ref.through(1), "local."+x.instancesLocal)
			}
		}
		return nil
	})
}

// addressesFor returns the addresses that replace one: a single one if it picks an instance, else one for each copy.
func (x *expansion) addressesFor(ref reference) (addresses []string, picked bool) {
	rest := func(index int) string { return ref.file.Range(ref.through(index).End, ref.whole().End).Text() }
	_, keyed := ref.selector().(hcl.TraverseIndex)
	if c, chosen := x.chosenCopy(ref); keyed && chosen {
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

// rewriteList rewrites a list of addresses, such as depends_on.
func (x *expansion) rewriteList(attribute *syntax.Attribute) {
	elements, _ := attribute.Value.Elements()
	for _, element := range elements {
		if ref, ok := addressIn(element); ok && ref.is("module", x.call.Name) {
			addresses, _ := x.addressesFor(ref)
			x.ReplaceElement(element, addresses)
		}
	}
}

// rewriteAddress rewrites an argument that takes one address.
// An address without a key stands for every instance, so its block is repeated for each.
func (x *expansion) rewriteAddress(block *syntax.Block, attribute *syntax.Attribute) error {
	if _, quoted := attribute.Value.String(); quoted && block.Dialect == syntax.Native {
		return cannotRewrite(attribute)
	}
	ref, ok := addressIn(&attribute.Value)
	if !ok || !ref.is("module", x.call.Name) {
		return nil
	}
	addresses, picked := x.addressesFor(ref)
	if picked {
		// What follows the constant steps, such as an import's [each.key], stays.
		return x.EditCode(&attribute.Value, syntax.ParseExpression, func(p *rewrite.Plan, code *syntax.Expr) error {
			p.Replace(code.Range.File.Range(ref.whole().Start, ref.whole().End), addresses[0])
			return nil
		})
	}
	_, keyed := ref.selector().(hcl.TraverseIndex)
	namedTwice := len(x.pattern.FindAllIndex(block.Range().Bytes(), 2)) > 1
	if keyed || namedTwice || block.Type == "import" || block.Dialect == syntax.JSON {
		return cannotRewrite(attribute)
	}
	x.RepeatBlock(block, &attribute.Value, addresses)
	return nil
}
