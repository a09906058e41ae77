package terragrunt

import (
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A table of accounts grows with the units that read it. If each unit decoded it, or only walked through it,
// the cost would grow with their square. So units share a large local that they compute from the same things.

// leastShared is the size from which a local is worth sharing.
const leastShared = 2 << 10

var codeSeed = maphash.MakeSeed()

// A localKey is the same for two locals that must have the same value: a hash of the code and all that goes into it.
type localKey [sha256.Size]byte

type sharedLocal struct {
	eval.Measured
	reads []string
	// code is its key in largeLocals.
	code uint64
	// unitSpecific is set when another unit may get another value from the same files.
	unitSpecific bool
}

func (c *config) share(local *syntax.Attribute, evaluate func() eval.Measured) eval.Measured {
	// Most locals are small, and need no key. Only code that has once given a large value gets one.
	var result *sharedLocal
	code := maphash.Bytes(codeSeed, local.Value.Range.Bytes())
	if _, wasLarge := c.largeLocals.Load(code); !wasLarge {
		if result = c.evaluateLocal(evaluate); result.Size < leastShared {
			return result.Measured
		}
		c.largeLocals.Store(code, true)
	}
	key, ok := c.keyOf(local)
	if shared, found := c.sharedLocals.Load(key); ok && found {
		for _, path := range shared.(*sharedLocal).reads {
			c.reads[path] = true
		}
		c.localKeys[local.Name], c.inputs.locals[key] = key, shared.(*sharedLocal)
		return shared.(*sharedLocal).Measured
	}
	if result == nil {
		result = c.evaluateLocal(evaluate)
	}
	if ok && result.Size >= leastShared && !result.unitSpecific {
		result.code = code
		c.sharedLocals.Store(key, result)
		c.localKeys[local.Name], c.inputs.locals[key] = key, result
	}
	return result.Measured
}

func (c *config) evaluateLocal(evaluate func() eval.Measured) *sharedLocal {
	outerReads, outerUses := c.reads, c.unitSpecificCalls
	c.reads = map[string]bool{}
	defer func() { maps.Copy(outerReads, c.reads); c.reads = outerReads }()
	value := evaluate()
	return &sharedLocal{Measured: value, reads: slices.Collect(maps.Keys(c.reads)), unitSpecific: c.unitSpecificCalls > outerUses}
}

// A recipe is the code of a local, and the parts of it that may have another value in another unit.
type recipe struct {
	code   [sha256.Size]byte
	inputs []hclsyntax.Node
}

func (c *config) recipeOf(local *syntax.Attribute) *recipe {
	if r, found := c.recipes.Load(local); found {
		return r.(*recipe)
	}
	r, functions := &recipe{code: sha256.Sum256(local.Value.Range.Bytes())}, c.functions()
	_ = hclsyntax.VisitAll(local.Value.Node(), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			r.inputs = append(r.inputs, node)
		case *hclsyntax.FunctionCallExpr:
			if _, ofTerragrunt := functions[node.Name]; ofTerragrunt || node.Name == "file" || node.Name == "templatefile" {
				r.inputs = append(r.inputs, node)
			}
		}
		return nil
	})
	c.recipes.Store(local, r)
	return r
}

// keyOf reports false if the value may depend on more than the key would hold.
func (c *config) keyOf(local *syntax.Attribute) (key localKey, ok bool) {
	r, sum := c.recipeOf(local), sha256.New()
	_, _ = fmt.Fprintf(sum, "%t %x", local.Value.IsJSON(), r.code)
	for _, node := range r.inputs {
		var input string
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			input, ok = c.inputOfReference(node.Traversal)
		case *hclsyntax.FunctionCallExpr:
			input, ok = c.inputOfCall(&local.Value, node)
		}
		if !ok {
			return localKey{}, false
		}
		_, _ = fmt.Fprintf(sum, "%q", input)
	}
	return localKey(sum.Sum(nil)), true
}

func (c *config) inputOfReference(reference hcl.Traversal) (string, bool) {
	root, name := reference.RootName(), eval.Step(reference, 1)
	if root != "local" || name == "" {
		return "", root != "local" && root != "include" && root != "values"
	}
	value := c.scope.Local(name)
	if key, isShared := c.localKeys[name]; isShared {
		return string(key[:]), true
	}
	return value.GoString(), true
}

// inputOfCall returns the file that a call reads, or else its result.
func (c *config) inputOfCall(within *syntax.Expr, call *hclsyntax.FunctionCallExpr) (string, bool) {
	if call.Name == "templatefile" {
		return "", false // a template may call any function
	}
	if len(call.Args) == 0 || call.Name != "file" && call.Name != "read_terragrunt_config" {
		return c.scope.String(within.Part(call))
	}
	path, known := c.scope.String(within.Part(call.Args[0]))
	if call.Name == "file" {
		return c.scope.Path(path), known
	}
	return c.abs(path), known
}
