package refactor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// copiesOf returns the text of one block of the call for each instance.
func (x *expansion) copiesOf(block *syntax.Block) ([]string, error) {
	var copies []string
	for _, c := range x.copies {
		p := new(rewrite.Plan).Replace(block.Labels[0].Range, strconv.Quote(c.name))
		for attribute := range block.AllAttributes() {
			var err error
			switch attribute {
			case eval.CountOrForEach(block):
				p.RemoveValue(attribute.Range(), &attribute.Value)
			case block.Attribute("providers"):
				err = x.resolveProviders(p, attribute, c)
			default:
				err = x.substituteIn(p, &attribute.Value, syntax.ParseTemplate, c)
			}
			if err != nil {
				return nil, err
			}
		}
		copies = append(copies, p.Apply(block.Range()))
	}
	return copies, nil
}

// resolveProviders replaces each computed value of a providers map with the configuration that one instance gets.
func (x *expansion) resolveProviders(p *rewrite.Plan, providers *syntax.Attribute, c callCopy) error {
	items, _ := providers.Value.Items()
	for _, item := range items {
		if !x.module.NamesProviderConfig(configs.ReadProviderConfigRef(item.Key)) {
			return errors.New("a key of its providers is computed")
		}
		r := configs.ReadProviderConfigRef(item.Value)
		keyIsValid := r.InstanceKey == nil || r.Alias != "" && x.module.Engine == addrs.OpenTofu
		if x.module.NamesProviderConfig(r) && keyIsValid {
			if r.InstanceKey == nil { // a local name may be a variable of the loop too
				continue
			}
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

// resolve returns the provider configuration that a computed reference means for one instance.
func (x *expansion) resolve(r *configs.ProviderConfigRef, c callCopy) (addrs.LocalProviderConfig, error) {
	inScope := x.module.InScope()
	local, known := configs.MeantProviderConfig(r, x.scopeOf(c), inScope)
	hasForEach := func(p *wiring.ProviderConfig) bool { return p.LocalProviderConfig == local && p.ForEach != nil }
	switch {
	case !known:
		return local, fmt.Errorf("the files alone do not say which configuration the instance %s gets", c.Code())
	case !slices.Contains(inScope, local):
		return local, &UndefinedError{local}
	case slices.ContainsFunc(x.module.ProviderConfigs, hasForEach):
		return local, fmt.Errorf("%s has instances of its own", local)
	}
	return local, nil
}

// substituteIn replaces each.key, each.value, count.index and the variables of the loop in an expression.
func (x *expansion) substituteIn(p *rewrite.Plan, expr *syntax.Expr, parse rewrite.StringSyntax, c callCopy) error {
	return p.EditCode(expr, parse, func(p *rewrite.Plan, code *syntax.Expr) error {
		for _, ref := range referencesIn(code) {
			switch root := ref.RootName(); {
			case ref.is("module", x.call.Name):
				return errors.New("it refers to itself")
			case c.Counted() && ref.is("count", "index"),
				!c.Counted() && ref.is("each", "key"),
				c.OfSet && ref.is("each", "value"):
				p.Add(constantFor(ref.through(1), c.Instance))
			case !c.Counted() && ref.is("each", "value"):
				p.Replace(ref.through(1), x.collectionCode()+"["+c.Code()+"]")
			case x.call.IsLoopVariable(root):
				if err := x.substituteLoopVariable(p, ref, c); err != nil {
					return err
				}
			case root == "each" || root == "count":
				return fmt.Errorf("it uses %s in a way that has no equivalent in a single call", root)
			}
		}
		return nil
	})
}

// constantFor replaces a reference with the instance's key. In a template, "${each.key}" becomes plain text.
func constantFor(r text.Range, instance eval.Instance) text.Edit {
	whole, interpolated := interpolationOf(r)
	// "${count.index}" alone is a number, and "0" would be a string.
	opensString := whole.Start == 0 || r.File.Bytes[whole.Start-1] == '"'
	closesString := whole.End == len(r.File.Bytes) || r.File.Bytes[whole.End] == '"'
	isNumber := instance.Counted() && opensString && closesString
	if interpolated && !isNumber && plainWord.MatchString(instance.Word()) {
		return text.Replace(whole, instance.Word())
	}
	return text.Replace(r, instance.Code())
}

// collectionCode returns a reference to the for_each value: the value itself if it is one, or else a new local.
func (x *expansion) collectionCode() string {
	code := &x.repetition.Value
	if content, isString := code.String(); isString && code.IsJSON() {
		code = syntax.ParseTemplate(&text.File{Bytes: []byte(content)})
	}
	if uses := referencesIn(code); len(uses) == 1 && !code.IsJSON() && uses[0].whole() == eval.Inner(code).Range {
		return uses[0].whole().Text()
	}
	x.forEachLocal = x.newLocal(x.call.Name + "_" + x.repetition.Name)
	return "local." + x.forEachLocal
}

var plainWord = regexp.MustCompile(`^[\pL\w./:@-]+( [\pL\w./:@-]+)*$`)
