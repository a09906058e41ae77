package refactor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An expansion turns a module call with count or for_each into one call for each instance.
type expansion struct {
	rewrite.Plan
	*target
	call *wiring.Call
	// repetition is the count or for_each argument.
	repetition *syntax.Attribute
	// loop is the for expression of for_each, or nil, and elements what it made each instance from.
	loop     *eval.Loop
	elements map[string]eval.Element
	// pattern matches a reference to the call.
	pattern *regexp.Regexp
	copies  []callCopy
	// These name the new locals for the for_each value and for the collection of all instances, once they are needed.
	forEachLocal, instancesLocal string
}

// A callCopy is the new call that replaces one instance.
type callCopy struct {
	eval.Instance
	name string
}

func (c callCopy) address() string { return "module." + c.name }

// An UndefinedError says that an instance would be passed a provider configuration that the caller does not have.
type UndefinedError struct{ ProviderConfig addrs.LocalProviderConfig }

func (e *UndefinedError) Error() string {
	return fmt.Sprintf("this module has no configuration %s", e.ProviderConfig)
}

// Expand replaces a call with count or for_each by one call for each instance, so that its computed provider
// references become static. It adds moved blocks and rewrites every reference to the call.
// The error says why there is no fix, in words that can follow "because".
func Expand(call *wiring.Call) (*finding.Fix, error) {
	instances, err := eval.Instances(call.From.Scope(), call.Block)
	if err != nil {
		return nil, err
	}
	x := &expansion{call: call, repetition: eval.CountOrForEach(call.Block), loop: eval.LoopOf(call.Block)}
	if x.loop != nil {
		x.elements = x.loop.Elements(call.From.Scope())
	}
	x.pattern = referencePattern("module", call.Name)
	x.target, err = targetOf(call.From, call.Block, "for_each", "count", "providers")
	if err != nil {
		return nil, err
	}
	x.nameCopies(instances)
	if err := x.obstacle(); err != nil {
		return nil, err
	}
	copies := make([][]string, len(x.definitions))
	for i, d := range x.definitions {
		copies[i], err = x.copiesOf(d.Block)
		if err != nil {
			return nil, err
		}
	}
	if err := x.rewriteReferences(); err != nil {
		return nil, err
	}
	for i, d := range x.definitions {
		x.replace(d, copies[i])
	}
	fix := x.Fix(fmt.Sprintf("write one call for each instance of module %q, with moved blocks", call.Name), false)
	if err := x.checkSharedFiles(fix.Edits); err != nil {
		return nil, err
	}
	return fix, nil
}

func (x *expansion) obstacle() error {
	switch {
	case len(x.copies) == 0:
		return fmt.Errorf("%s gives no instance", x.repetition.Name)
	case !x.module.Supports(addrs.MovedBlocks):
		return fmt.Errorf("%s rules out moved blocks", x.module.RuledOutBy(addrs.MovedBlocks))
	}
	for _, d := range x.definitions {
		switch afterLabel := d.Header.File.Range(d.Labels[0].Range.End, d.Braces.Start); {
		case d.isOverride() && eval.CountOrForEach(d.Block) != nil:
			return fmt.Errorf("%s overrides its instances", d.file.Name)
		case d.Dialect == syntax.JSON && strings.Contains(afterLabel.Text(), "["):
			return errors.New("its body stands in a JSON array")
		}
	}
	return nil
}

// replace swaps one block of the call for its copies. Unless it is an override, moved and locals blocks follow them.
func (x *expansion) replace(d definition, copies []string) {
	switch file := d.Header.File; {
	case d.isOverride():
	case d.Dialect == syntax.JSON:
		x.AddJSONBlocks(d.file.Doc, d.Block, "moved", x.moves()...)
		if locals := x.locals(d.Dialect); len(locals) > 0 {
			x.MergeJSONBlock(d.file.Doc, d.Block, "locals", locals...)
		}
	default:
		for _, move := range x.moves() {
			copies = append(copies, rewrite.BlockText(file, rewrite.Item{Key: "moved", Value: move}))
		}
		if locals := x.locals(d.Dialect); len(locals) > 0 {
			block := rewrite.Item{Key: "locals", Value: rewrite.Block(locals...)}
			copies = append(copies, rewrite.BlockText(file, block))
		}
	}
	x.SplitBlock(d.Block, copies)
}

// nameCopies gives each instance a name that no call has or had, and that expanding another call will not take.
func (x *expansion) nameCopies(instances []eval.Instance) {
	taken := map[string]bool{}
	for _, other := range x.module.Calls {
		taken[other.Name] = true
		if strings.HasPrefix(other.Name, x.call.Name+"_") && eval.CountOrForEach(other.Block) != nil {
			others, _ := eval.Instances(x.module.Scope(), other.Block)
			for _, instance := range others {
				taken[eval.Identifier(other.Name, instance.Word())] = true
			}
		}
	}
	for _, instance := range instances {
		name := unusedName(eval.Identifier(x.call.Name, instance.Word()), func(name string) bool {
			return taken[name] || x.mentionsCall(name)
		})
		taken[name] = true
		x.copies = append(x.copies, callCopy{instance, name})
	}
}

// mentionsCall reports whether any file defines or refers to a call of that name.
func (x *expansion) mentionsCall(name string) bool {
	defines := func(block *syntax.Block) bool { return block.Type == "module" && block.Label(0) == name }
	return slices.ContainsFunc(x.files, func(f configs.ParsedFile) bool {
		return f.Doc.File.Contains(name) &&
			(referencePattern("module", name).Match(f.Doc.File.Bytes) || slices.ContainsFunc(f.Doc.Blocks, defines))
	})
}

func unusedName(stem string, taken func(string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

func (x *expansion) newLocal(stem string) string {
	return unusedName(stem, func(name string) bool { return localIn(x.files, name) != nil })
}

func (x *expansion) moves() []rewrite.Value {
	var moves []rewrite.Value
	for _, c := range x.copies {
		from := fmt.Sprintf("module.%s[%s]", x.call.Name, c.Code())
		moves = append(moves, rewrite.Block(referenceItem("from", from), referenceItem("to", c.address())))
	}
	return moves
}

// locals returns the new locals that the copies and the rewritten references need.
func (x *expansion) locals(dialect syntax.Dialect) []rewrite.Item {
	var locals []rewrite.Item
	if dialect == syntax.Native && len(rewrite.Comments(x.repetition.Value.Range)) > 0 {
		x.collectionCode() // the value becomes a local even if nothing uses it, to keep its comments
	}
	if x.forEachLocal != "" {
		locals = append(locals, rewrite.Item{Key: x.forEachLocal, Value: rewrite.Literal(x.repetition.Value.Range.Text())})
	}
	if x.instancesLocal != "" {
		locals = append(locals, rewrite.Item{Key: x.instancesLocal, Value: x.allCopies(dialect)})
	}
	return locals
}

// allCopies returns the value that the call had as a whole: a tuple under count, else an object.
func (x *expansion) allCopies(dialect syntax.Dialect) rewrite.Value {
	if x.copies[0].Counted() {
		return rewrite.Expression("[" + strings.Join(x.addresses(), ", ") + "]")
	}
	var items []rewrite.Item
	for _, c := range x.copies {
		key := c.Code()
		if dialect == syntax.JSON {
			key = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(c.Word())
		}
		items = append(items, rewrite.Item{Key: key, Value: rewrite.Expression(c.address())})
	}
	return rewrite.Object(items...)
}

func (x *expansion) addresses() []string {
	var addresses []string
	for _, c := range x.copies {
		addresses = append(addresses, c.address())
	}
	return addresses
}
