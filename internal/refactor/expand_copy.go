package refactor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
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
			case eval.CountOrForEach(block):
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
		copies = append(copies, rewrite.Edited(block.Range(), p.Fix("", false).Edits))
	}
	return copies, nil
}

func (x *expansion) settleProviders(p *rewrite.Plan, providers *syntax.Attribute, c callCopy) error {
	items, _ := providers.Value.Items()
	for _, item := range items {
		if !x.module.NamesProviderConfig(configs.ReadProviderConfigRef(item.Key)) {
			return errors.New("a key of its providers is computed")
		}
		r := configs.ReadProviderConfigRef(item.Value)
		if x.module.NamesProviderConfig(r) && (r.InstanceKey == nil || r.Alias != "" && x.module.Engine == addrs.OpenTofu) {
			if err := x.substituteIn(p, item.Value, syntax.ParseExpression, c); err != nil {
				return err
			}
			continue
		}
		local, err := x.resolve(r, c)
		if err != nil {
			return err
		}
		p.Set(item.Value, rewrite.Reference(local.String()))
	}
	return nil
}

// resolve returns the configuration that a computed reference means for one instance.
func (x *expansion) resolve(r *configs.ProviderConfigRef, c callCopy) (addrs.LocalProviderConfig, error) {
	inScope := x.module.InScope()
	local, known := configs.MeantProviderConfig(r, c.Bind(x.module.Scope()), inScope)
	switch {
	case !known:
		return local, fmt.Errorf("the files alone do not say which configuration the instance %s gets", c.Code())
	case !slices.Contains(inScope, local):
		return local, &UndefinedError{local}
	case slices.ContainsFunc(x.module.ProviderConfigs, func(inScope *wiring.ProviderConfig) bool {
		return inScope.LocalProviderConfig == local && inScope.ForEach != nil
	}):
		return local, fmt.Errorf("%s has instances of its own", local)
	}
	return local, nil
}

// substituteIn replaces each.key, each.value and count.index in an expression.
func (x *expansion) substituteIn(p *rewrite.Plan, expr *syntax.Expr, read rewrite.StringSyntax, c callCopy) error {
	edits, err := rewrite.ChangeExpr(expr, read, func(code *syntax.Expr) ([]text.Edit, error) {
		var edits []text.Edit
		for _, u := range usesIn(code) {
			switch root := u.RootName(); {
			case u.is("module", x.call.Name):
				return nil, errors.New("it refers to itself")
			case c.Counted() && u.is("count", "index"), !c.Counted() && u.is("each", "key"), c.OfSet && u.is("each", "value"):
				edits = append(edits, constantFor(u.through(1), c.Instance))
			case !c.Counted() && u.is("each", "value"):
				edits = append(edits, text.Replace(u.through(1), x.collectionCode()+"["+c.Code()+"]"))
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
func constantFor(place text.Range, instance eval.Instance) text.Edit {
	code := place.File.Bytes
	before, after := string(code[max(place.Start-3, 0):place.Start]), string(code[place.End:min(place.End+2, len(code))])
	// "${count.index}" alone is a number, not a string.
	keepsType := !instance.Counted() || strings.TrimPrefix(before, `"`) != "${" || strings.TrimSuffix(after, `"`) != "}"
	if strings.HasSuffix(before, "${") && strings.HasPrefix(after, "}") && keepsType && plainWord.MatchString(instance.Word()) {
		return text.Replace(place.File.Range(place.Start-2, place.End+1), instance.Word())
	}
	return text.Replace(place, instance.Code())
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
