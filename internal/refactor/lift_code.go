package refactor

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// These bound the inlining of locals, which may form a loop or double at each step.
const (
	mostLocalsDeep = 20
	mostBlockBytes = 16 << 10
)

// A use is a reference in an argument of a provider block.
type use struct {
	reference
	argument *syntax.Attribute
}

// A replacement is code for the start of a reference, up to and with the step at an index.
type replacement struct {
	code    string
	through int
}

// inlineLocals rewrites a provider block so that it reads no local of a module.
func inlineLocals(code string, m *wiring.Module) (string, error) {
	for range mostLocalsDeep {
		next, err := replaceUses(code, func(u use) (*replacement, error) {
			if u.RootName() != "local" {
				return nil, nil
			}
			return localValue(u, m)
		})
		if err != nil || next == code {
			return next, err
		}
		if code = next; len(code) > mostBlockBytes {
			break
		}
	}
	return "", errors.New("the locals that it reads are too many to write out, or form a loop")
}

func localValue(u use, m *wiring.Module) (*replacement, error) {
	local := m.Locals[u.name(1)]
	if local == nil {
		return nil, fmt.Errorf("it reads %s, which %s does not define", u.whole().Text(), moduleName(m))
	}
	value, err := copyOf(local)
	if err != nil {
		return nil, err
	}
	through := 1
	for ; through+1 < len(u.Traversal); through++ {
		item, _ := itemAt(value, u.Traversal[through+1])
		if item == nil {
			break
		}
		value = item
	}
	if inner := eval.Inner(value).Range.Text(); inner == u.through(through).Text() {
		return nil, fmt.Errorf("%s refers to itself", inner)
	}
	return &replacement{value.Range.Text(), through}, nil
}

// substituteArguments rewrites a provider block that reads no locals, so that it means the same in the caller.
func substituteArguments(code string, call *wiring.Call) (string, error) {
	next, err := replaceUses(code, func(u use) (*replacement, error) {
		switch root := u.RootName(); {
		case root == "var":
			return variableValue(u, call)
		case u.is("path", "module"):
			quoted := rewrite.String(path.Clean(call.Source.Text)).Native()
			return &replacement{`"${path.module}/` + quoted[1:], 1}, nil
		case root == "path" || root == "terraform" || root == "tofu":
			return nil, nil
		}
		return nil, fmt.Errorf("it depends on %s, which exists only in %s", u.address(), moduleName(call.To))
	})
	if err == nil && len(next) > mostBlockBytes {
		err = fmt.Errorf("the arguments of %s are too long to write out", callName(call))
	}
	return next, err
}

// address returns the resource, data source or call that a reference starts with.
func (ref reference) address() string {
	last := 1
	if root := configs.ResourceMode(ref.RootName()); root == configs.Data || root == configs.Ephemeral {
		last = 2
	}
	return ref.through(min(last, len(ref.Traversal)-1)).Text()
}

// copyOf returns the value of a local or an argument as native code in a file of its own.
func copyOf(attribute *syntax.Attribute) (*syntax.Expr, error) {
	code, ok := rewrite.NativeCode(&attribute.Value)
	switch at := attribute.NameRange; {
	case configs.IsOverride(filepath.Base(at.File.Path)) || at.Generated():
		return nil, fmt.Errorf("%s comes from %s, which is an override or is generated", attribute.Name, fileAndLine(at))
	case len(configs.ProviderFunctionCalls(&attribute.Value)) > 0:
		return nil, fmt.Errorf("%s at %s calls a provider's function", attribute.Name, fileAndLine(at))
	case !ok:
		return nil, fmt.Errorf("%s at %s cannot be copied out of JSON", attribute.Name, fileAndLine(at))
	}
	return parseCode(withLF(code)), nil
}

func parseCode(code string) *syntax.Expr {
	return &syntax.Expr{Range: (&text.File{Bytes: []byte(code)}).Range(0, len(code))}
}

func parseBlock(code string) (block *syntax.Block, whole text.Range, err error) {
	doc := syntax.Parse(&text.File{Bytes: []byte(code)}, syntax.Native)
	if len(doc.Blocks) != 1 {
		return nil, whole, errors.New("its settings cannot be written as one block in the caller")
	}
	return doc.Blocks[0], doc.File.Range(0, len(code)), nil
}

// itemAt returns what one step selects from an object or a list that is written out. It returns nil and true if an object lacks the key.
func itemAt(collection *syntax.Expr, step hcl.Traverser) (item *syntax.Expr, known bool) {
	collection = eval.Inner(collection)
	if elements, isList := collection.Elements(); isList {
		index, isIndex := indexOf(step)
		if !isIndex || index >= len(elements) {
			return nil, false
		}
		return elements[index], true
	}
	items, isObject := collection.Items()
	name := eval.Step(hcl.Traversal{nil, step}, 1)
	for _, other := range items {
		key, isConstant := eval.Key(other)
		if !isConstant {
			return nil, false
		} else if key == name {
			item = other.Value
		}
	}
	return item, isObject && name != ""
}

// replaceUses rewrites the references of a block. One for which replace returns nil stays.
func replaceUses(code string, replace func(use) (*replacement, error)) (string, error) {
	block, whole, err := parseBlock(code)
	if err != nil {
		return "", err
	}
	p := new(rewrite.Plan)
	for _, argument := range configs.Arguments(block) {
		iterators := iteratorsOf(argument)
		bound := slices.Concat(iterators, loopVariablesIn(&argument.Value))
		for _, ref := range referencesIn(&argument.Value) {
			if slices.Contains(iterators, ref.RootName()) {
				continue
			}
			r, err := replace(use{ref, argument.Attribute})
			if err != nil {
				return "", err
			} else if r == nil {
				continue
			}
			value := parseCode(r.code)
			for _, inner := range referencesIn(value) {
				if slices.Contains(bound, inner.RootName()) {
					return "", fmt.Errorf("one of its loops has a variable %q, which would hide %s", inner.RootName(), inner.address())
				}
			}
			p.ReplaceOperand(&argument.Value, ref.through(r.through), value)
		}
	}
	return p.Apply(whole), nil
}

// iteratorsOf returns the names that the dynamic blocks round an argument bind.
func iteratorsOf(argument configs.Argument) (names []string) {
	for _, block := range argument.Within {
		if block.Type != "dynamic" || block.Attribute("for_each") == argument.Attribute {
			continue
		}
		name := block.Label(0)
		if iterator := block.Attribute("iterator"); iterator != nil {
			name = strings.TrimSpace(iterator.Value.Range.Text())
		}
		names = append(names, name)
	}
	return names
}

func loopVariablesIn(expr *syntax.Expr) (names []string) {
	visit(expr, func(node hclsyntax.Node) {
		if loop, ok := node.(*hclsyntax.ForExpr); ok {
			names = append(names, loop.KeyVar, loop.ValVar)
		}
	})
	return names
}

func visit(expr *syntax.Expr, each func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(expr.Node(), func(node hclsyntax.Node) hcl.Diagnostics {
		each(node)
		return nil
	})
}
