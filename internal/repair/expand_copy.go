package repair

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/intent"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/repeat"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// copiesOf returns the text of one block of the call as each instance sees it.
func (x *expansion) copiesOf(block *syntax.Block) ([]string, error) {
	var copies []string
	for _, c := range x.copies {
		p := new(Plan).Replace(block.Labels[0].Range, strconv.Quote(c.name))
		for attribute := range block.AllAttributes() {
			var err error
			switch attribute {
			case repeat.CountOrForEach(block):
				p.RemoveValue(attribute.Range(), &attribute.Value)
			case block.Attribute("providers"):
				err = x.settleProviders(p, attribute, c)
			default:
				err = x.substituteIn(p, &attribute.Value, syntax.ParseTemplate, c)
			}
			if err != nil {
				return nil, err
			}
		}
		copies = append(copies, edited(block.Range(), p.Fix("", false).Edits))
	}
	return copies, nil
}

func (x *expansion) settleProviders(p *Plan, providers *syntax.Attribute, c callCopy) error {
	items, _ := providers.Value.Items()
	for _, item := range items {
		if !x.module.NamesProviderConfig(module.ReadProviderConfigRef(item.Key)) {
			return errors.New("a key of its providers is computed")
		}
		r := module.ReadProviderConfigRef(item.Value)
		if x.module.NamesProviderConfig(r) && (r.InstanceKey == nil || r.Alias != "" && x.module.Engine == engine.OpenTofu) {
			if err := x.substituteIn(p, item.Value, syntax.ParseExpression, c); err != nil {
				return err
			}
			continue
		}
		local, err := x.resolve(r, c)
		if err != nil {
			return err
		}
		p.Set(item.Value, Reference(local.String()))
	}
	return nil
}

// resolve returns the configuration that a computed reference means for one instance.
func (x *expansion) resolve(r *module.ProviderConfigRef, c callCopy) (address.LocalProviderConfig, error) {
	held := x.module.InScope()
	local, known := intent.MeantProviderConfig(r, c.Bind(x.module.Scope()), held)
	switch {
	case !known:
		return local, fmt.Errorf("the files alone do not say which configuration the instance %s gets", c.Code())
	case !slices.Contains(held, local):
		return local, &UndefinedError{local}
	case slices.ContainsFunc(x.module.ProviderConfigs, func(held *wiring.ProviderConfig) bool {
		return held.LocalProviderConfig == local && held.ForEach != nil
	}):
		return local, fmt.Errorf("%s has instances of its own", local)
	}
	return local, nil
}

// substituteIn replaces each.key, each.value and count.index in an expression.
func (x *expansion) substituteIn(p *Plan, expr *syntax.Expr, read reading, c callCopy) error {
	edits, err := rewriteExpr(expr, read, func(code *syntax.Expr) ([]edit.Edit, error) {
		var edits []edit.Edit
		for _, u := range usesIn(code) {
			switch root := u.RootName(); {
			case u.is("module", x.call.Name):
				return nil, errors.New("it refers to itself")
			case c.Counted() && u.is("count", "index"), !c.Counted() && u.is("each", "key"), c.OfSet && u.is("each", "value"):
				edits = append(edits, constantFor(u.through(1), c.Instance))
			case !c.Counted() && u.is("each", "value"):
				edits = append(edits, edit.Replace(u.through(1), x.collectionCode()+"["+c.Code()+"]"))
			case root == "each" || root == "count":
				return nil, fmt.Errorf("it uses %s in a way that has no equivalent in a single call", root)
			}
		}
		return edits, nil
	})
	p.Add(edits...)
	return err
}

// constantFor puts a key in the place of a reference, as plain text where that is all of an interpolation.
func constantFor(place text.Range, instance repeat.Instance) edit.Edit {
	code := place.File.Bytes
	before, after := string(code[max(place.Start-3, 0):place.Start]), string(code[place.End:min(place.End+2, len(code))])
	// "${count.index}" alone is a number, not a string.
	keepsType := !instance.Counted() || strings.TrimPrefix(before, `"`) != "${" || strings.TrimSuffix(after, `"`) != "}"
	if strings.HasSuffix(before, "${") && strings.HasPrefix(after, "}") && keepsType && plainWord.MatchString(instance.Word()) {
		return edit.Replace(place.File.Range(place.Start-2, place.End+1), instance.Word())
	}
	return edit.Replace(place, instance.Code())
}

// collectionCode returns a reference to the for_each value, so that values stay where the user wrote them.
func (x *expansion) collectionCode() string {
	code := &x.repeater.Value
	if spelt, isString := code.String(); isString && code.IsJSON() {
		code = syntax.ParseTemplate(&text.File{Bytes: []byte(spelt)})
	}
	if uses := usesIn(code); len(uses) == 1 && !code.IsJSON() && uses[0].whole() == code.Part(syntax.Unwrap(code.Node())).Range {
		return uses[0].whole().Text()
	}
	x.collection = x.newLocal(x.call.Name + "_" + x.repeater.Name)
	return "local." + x.collection
}
