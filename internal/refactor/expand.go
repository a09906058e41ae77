package refactor

import (
	"errors"
	"fmt"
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

// An expansion turns one repeated call into one call for each instance.
type expansion struct {
	Plan
	*object
	call     *wiring.Call
	repeater *syntax.Attribute
	copies   []callCopy
	// collection and whole name the locals for the for_each value and for all instances, once they are needed.
	collection, whole string
}

// A callCopy is the call that takes the place of one instance.
type callCopy struct {
	eval.Instance
	name string
}

func (c callCopy) address() string { return "module." + c.name }

// An UndefinedError says that an instance would name a configuration that its module does not hold.
type UndefinedError struct{ ProviderConfig addrs.LocalProviderConfig }

func (e *UndefinedError) Error() string {
	return fmt.Sprintf("this module has no configuration %s", e.ProviderConfig)
}

// Expand writes a repeated call out once for each instance, so that each of the computed references
// becomes a name. It moves the state and rewrites every use. The error completes "... because".
func Expand(call *wiring.Call) (*finding.Fix, error) {
	instances, err := eval.Instances(call.From.Scope(), call.Block)
	if err != nil {
		return nil, err
	}
	x := &expansion{call: call, repeater: eval.CountOrForEach(call.Block)}
	if x.object, err = objectOf(call.From, call.Block, "for_each", "count", "providers"); err != nil {
		return nil, err
	}
	x.nameCopies(instances)
	if err := x.obstacle(); err != nil {
		return nil, err
	}
	copies := make([][]string, len(x.definitions))
	for i, d := range x.definitions {
		if copies[i], err = x.copiesOf(d.Block); err != nil {
			return nil, err
		}
	}
	if err := x.rewriteUses(); err != nil {
		return nil, err
	}
	for i, d := range x.definitions {
		x.replace(d, copies[i])
	}
	fix := x.Fix(fmt.Sprintf("write one call for each instance of module %q, with moved blocks", call.Name), false)
	if err := x.sharedEdit(fix.Edits); err != nil {
		return nil, err
	}
	return fix, nil
}

func (x *expansion) obstacle() error {
	switch {
	case len(x.copies) == 0:
		return fmt.Errorf("%s gives no instance", x.repeater.Name)
	case !x.module.Supports(addrs.MovedBlocks):
		return errors.New("required_version rules out moved blocks")
	}
	for _, d := range x.definitions {
		switch {
		case d.isOverride() && eval.CountOrForEach(d.Block) != nil:
			return fmt.Errorf("%s overrides its instances", d.file.Name)
		case d.Dialect == syntax.JSON && rewrite.Trimmed(d.Header.File.Range(d.Labels[0].Range.End, d.Braces.Start)).Text() != ":":
			return errors.New("its body stands in a JSON array")
		}
	}
	return nil
}

// replace puts the copies in the place of one block of the call and, unless that is an override, adds what they need.
func (x *expansion) replace(d definition, copies []string) {
	var moves []rewrite.Value
	var locals []rewrite.Item
	if !d.isOverride() {
		moves, locals = x.moves(), x.locals(d.Dialect)
	}
	file := d.Header.File
	if d.Dialect == syntax.JSON {
		x.Replace(d.Range(), strings.Join(copies, rewrite.JSONAfter(d.Range(), []string{""})))
		if len(moves) > 0 {
			x.AddJSONBlocks(d.file.Doc, d.Block, "moved", moves...)
		}
		if len(locals) > 0 {
			x.addJSONLocals(d, locals)
		}
		return
	}
	for _, move := range moves {
		copies = append(copies, rewrite.NativeBlock(file, rewrite.Item{Key: "moved", Value: move}))
	}
	if len(locals) > 0 {
		copies = append(copies, rewrite.NativeBlock(file, rewrite.Item{Key: "locals", Value: rewrite.Block(locals...)}))
	}
	x.Replace(d.Range(), strings.Join(copies, file.LineEnd()+file.LineEnd()))
}

func (x *expansion) addJSONLocals(d definition, locals []rewrite.Item) {
	if existing := d.file.Doc.Block("locals"); existing != nil {
		x.Append(existing, locals...)
		return
	}
	x.Replace(d.Property.Tail(), rewrite.JSONAfter(d.Property, rewrite.ItemLines([]rewrite.Item{{Key: "locals", Value: rewrite.Block(locals...)}}, syntax.JSON)))
}

// nameCopies gives each instance a name that no call has or had, and that expanding another call will not take.
func (x *expansion) nameCopies(instances []eval.Instance) {
	taken := map[string]bool{}
	for _, other := range x.module.Calls {
		if taken[other.Name] = true; strings.HasPrefix(other.Name, x.call.Name+"_") && eval.CountOrForEach(other.Block) != nil {
			others, _ := eval.Instances(x.module.Scope(), other.Block)
			for _, instance := range others {
				taken[eval.Identifier(other.Name, instance.Word())] = true
			}
		}
	}
	for _, instance := range instances {
		name := unusedName(eval.Identifier(x.call.Name, instance.Word()), func(name string) bool {
			return taken[name] || slices.ContainsFunc(x.files, func(f configs.ParsedFile) bool { return mentionsCall(f.Doc, name) })
		})
		taken[name], x.copies = true, append(x.copies, callCopy{instance, name})
	}
}

func mentionsCall(doc *syntax.Document, name string) bool {
	return doc.File.Contains(name) && (spellingOf("module", name).Match(doc.File.Bytes) ||
		slices.ContainsFunc(doc.Blocks, func(block *syntax.Block) bool { return block.Type == "module" && block.Label(0) == name }))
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
		moves = append(moves, rewrite.Block(rewrite.Item{Key: "from", Value: rewrite.Reference(from)}, rewrite.Item{Key: "to", Value: rewrite.Reference(c.address())}))
	}
	return moves
}

// locals returns those that the copies and the rewritten uses refer to.
func (x *expansion) locals(dialect syntax.Dialect) []rewrite.Item {
	var locals []rewrite.Item
	if dialect == syntax.Native && rewrite.HasComment(x.repeater.Value.Range) {
		x.collectionCode()
	}
	if x.collection != "" {
		locals = append(locals, rewrite.Item{Key: x.collection, Value: rewrite.Literal(x.repeater.Value.Range.Text())})
	}
	if x.whole != "" {
		locals = append(locals, rewrite.Item{Key: x.whole, Value: x.allCopies(dialect)})
	}
	return locals
}

// allCopies returns the value that the repeated call had: a tuple under count, else an object.
func (x *expansion) allCopies(dialect syntax.Dialect) rewrite.Value {
	if x.copies[0].Counted() {
		return rewrite.Expression("[" + strings.Join(x.addresses(), ", ") + "]")
	}
	var members []rewrite.Item
	for _, c := range x.copies {
		key := c.Code()
		if dialect == syntax.JSON {
			key = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(c.Word())
		}
		members = append(members, rewrite.Item{Key: key, Value: rewrite.Expression(c.address())})
	}
	return rewrite.Object(members...)
}

func (x *expansion) addresses() []string {
	var addresses []string
	for _, c := range x.copies {
		addresses = append(addresses, c.address())
	}
	return addresses
}
