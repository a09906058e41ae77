package repair

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/intent"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/repeat"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An expansion turns one repeated call into one call for each instance.
type expansion struct {
	Plan
	call     *wiring.Call
	module   *wiring.Module
	repeater *syntax.Attribute
	copies   []callCopy
	// collection and whole name the locals for the for_each value and for all instances, once they are needed.
	collection, whole string
}

// A callCopy is the call that takes the place of one instance.
type callCopy struct {
	repeat.Instance
	name string
}

func (c callCopy) address() string { return "module." + c.name }

// An UndefinedError says that an instance would name a configuration that its module does not hold.
type UndefinedError struct{ Configuration address.Local }

func (e *UndefinedError) Error() string {
	return fmt.Sprintf("this module has no configuration %s", e.Configuration)
}

// Expand writes a repeated call out once for each instance, so that each of the computed references
// becomes a name. It moves the state and rewrites every use. The error completes "... because".
func Expand(call *wiring.Call, computed []*module.Reference) (*finding.Fix, error) {
	x := &expansion{call: call, module: call.From, repeater: repeat.Argument(call.Block)}
	instances, err := repeat.Instances(x.module.Scope(), call.Block)
	if err != nil {
		return nil, err
	}
	x.nameCopies(instances)
	if err := x.obstacle(); err != nil {
		return nil, err
	}
	var blocks []string
	for _, c := range x.copies {
		block, err := x.copyOfCall(c, computed)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	if err := x.rewriteUses(); err != nil {
		return nil, err
	}
	file := call.Block.Header.File
	for _, member := range x.companions() {
		blocks = append(blocks, layOut(file, "", memberLines([]Member{member}, syntax.Native)))
	}
	x.Replace(call.Block.Range(), strings.Join(blocks, file.LineEnd()+file.LineEnd()))
	if err := x.editsOnly(x.module); err != nil {
		return nil, err
	}
	return x.Fix(fmt.Sprintf("write one call for each instance of module %q, with moved blocks", call.Name), false), nil
}

func (x *expansion) obstacle() error {
	switch m := x.module; {
	case len(x.copies) == 0:
		return fmt.Errorf("%s gives no instance", x.repeater.Name)
	case x.call.Block.Dialect == syntax.JSON:
		return errors.New("it is written in JSON")
	case !m.EngineAdmits(repeat.FirstWithMoved):
		return errors.New("required_version rules out moved blocks")
	}
	return soleDefinition(x.module, x.call.Block)
}

// nameCopies gives each instance a name that no call has or had, and that expanding another call will not take.
func (x *expansion) nameCopies(instances []repeat.Instance) {
	taken := map[string]bool{}
	for _, other := range x.module.Calls {
		if taken[other.Name] = true; strings.HasPrefix(other.Name, x.call.Name+"_") && repeat.Argument(other.Block) != nil {
			others, _ := repeat.Instances(x.module.Scope(), other.Block)
			for _, instance := range others {
				taken[repeat.Identifier(other.Name, instance.Word())] = true
			}
		}
	}
	for _, instance := range instances {
		name := unusedName(repeat.Identifier(x.call.Name, instance.Word()), func(name string) bool {
			return taken[name] || slices.ContainsFunc(x.module.Files, func(f module.File) bool { return spelling("module", name).Match(f.Doc.File.Bytes) })
		})
		taken[name], x.copies = true, append(x.copies, callCopy{instance, name})
	}
}

func unusedName(stem string, taken func(string) bool) string {
	name := stem
	for n := 2; taken(name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

func (x *expansion) newLocal(stem string) string {
	return unusedName(stem, func(name string) bool { return x.module.Locals[name] != nil })
}

// copyOfCall returns the text of the call as one instance sees it.
func (x *expansion) copyOfCall(c callCopy, computed []*module.Reference) (string, error) {
	block := x.call.Block
	edits := []edit.Edit{
		edit.Replace(block.Labels[0].Range, strconv.Quote(c.name)),
		edit.Remove(withSurroundings(x.repeater.Range(), syntax.Native)),
	}
	for _, r := range computed {
		local, err := x.resolve(r, c)
		if err != nil {
			return "", err
		}
		edits = append(edits, edit.Replace(r.Range(), local.String()))
	}
	for attribute := range block.AllAttributes() {
		for _, use := range usesIn(&attribute.Value) {
			if slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.Range.Contains(use.through(0)) }) {
				continue
			}
			if use.is("module", x.call.Name) {
				return "", errors.New("it refers to itself")
			}
			if root := use.RootName(); root == "each" || root == "count" {
				e, err := x.substitute(use, c)
				if err != nil {
					return "", err
				}
				edits = append(edits, e)
			}
		}
	}
	return edited(block.Range(), edits), nil
}

// resolve returns the configuration that a computed reference means for one instance.
func (x *expansion) resolve(r *module.Reference, c callCopy) (address.Local, error) {
	held := x.module.Held()
	local, known := intent.Named(r, c.Bind(x.module.Scope()), held)
	switch {
	case !known || r.Site != module.PassedValue:
		return local, fmt.Errorf("the files alone do not say which configuration the instance %s gets", c.Code())
	case !slices.Contains(held, local):
		return local, &UndefinedError{local}
	case slices.ContainsFunc(x.module.Configurations, func(held *wiring.Configuration) bool { return held.Local == local && held.ForEach != nil }):
		return local, fmt.Errorf("%s has instances of its own", local)
	}
	return local, nil
}

// substitute replaces each.key, each.value or count.index.
func (x *expansion) substitute(u use, c callCopy) (edit.Edit, error) {
	switch {
	case c.Counted() && u.is("count", "index"), !c.Counted() && u.is("each", "key"), c.OfSet && u.is("each", "value"):
		return constantFor(u.through(1), c.Instance), nil
	case !c.Counted() && u.is("each", "value"):
		return edit.Replace(u.through(1), x.collectionCode()+"["+c.Code()+"]"), nil
	}
	return edit.Edit{}, fmt.Errorf("it uses %s in a way that has no equivalent in a single call", u.RootName())
}

// constantFor puts a key in the place of a reference, as plain text where that is all of an interpolation.
func constantFor(place text.Range, instance repeat.Instance) edit.Edit {
	before, after := string(place.File.Bytes[max(place.Start-3, 0):place.Start]), string(place.File.Bytes[place.End:min(place.End+2, len(place.File.Bytes))])
	// "${count.index}" alone is a number, not a string.
	keepsType := !instance.Counted() || before != `"${` || after != `}"`
	if strings.HasSuffix(before, "${") && strings.HasPrefix(after, "}") && keepsType && plainWord.MatchString(instance.Word()) {
		return edit.Replace(place.File.Range(place.Start-2, place.End+1), instance.Word())
	}
	return edit.Replace(place, instance.Code())
}

// collectionCode returns a reference to the for_each value, so that values stay where the user wrote them.
func (x *expansion) collectionCode() string {
	if uses := usesIn(&x.repeater.Value); len(uses) == 1 && uses[0].whole() == x.repeater.Value.Range {
		return x.repeater.Value.Range.Text()
	}
	x.collection = x.newLocal(x.call.Name + "_" + x.repeater.Name)
	return "local." + x.collection
}

// companions returns the blocks that follow the copies.
func (x *expansion) companions() []Member {
	var blocks, locals []Member
	for _, c := range x.copies {
		from := fmt.Sprintf("module.%s[%s]", x.call.Name, c.Code())
		blocks = append(blocks, Member{"moved", Block(Member{"from", Reference(from)}, Member{"to", Reference(c.address())})})
	}
	if HasComment(x.repeater.Value.Range) {
		x.collectionCode()
	}
	if x.collection != "" {
		locals = append(locals, Member{x.collection, Expression(x.repeater.Value.Range.Text())})
	}
	if x.whole != "" {
		locals = append(locals, Member{x.whole, x.allCopies()})
	}
	if len(locals) > 0 {
		blocks = append(blocks, Member{"locals", Block(locals...)})
	}
	return blocks
}

// allCopies returns the value that the repeated call had: a tuple under count, else an object.
func (x *expansion) allCopies() Value {
	if x.copies[0].Counted() {
		return references(x.addresses())
	}
	var members []Member
	for _, c := range x.copies {
		members = append(members, Member{c.Code(), Reference(c.address())})
	}
	return Object(members...)
}

func (x *expansion) addresses() []string {
	var addresses []string
	for _, c := range x.copies {
		addresses = append(addresses, c.address())
	}
	return addresses
}
