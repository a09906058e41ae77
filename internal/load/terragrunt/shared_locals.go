package terragrunt

import (
	"crypto/sha256"
	"fmt"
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

// A localKey is the same for two locals that must have the same value: a hash of the code and all that goes into it.
type localKey [sha256.Size]byte

type sharedLocal struct {
	eval.Measured
	reads []string
	// unitSpecific is set when another unit may get another value from the same files.
	unitSpecific bool
}

func (c *config) share(local *syntax.Attribute, evaluate func() eval.Measured) eval.Measured {
	// Most locals are small, and need no key. Only code that has once given a large value gets one.
	var result *sharedLocal
	code := local.Value.Range.Text()
	if _, wasLarge := c.largeLocals.Load(code); !wasLarge {
		if result = c.evaluateLocal(evaluate); result.Size < leastShared {
			return result.Measured
		}
		c.largeLocals.Store(code, true)
	}
	key, ok := c.keyOf(&local.Value)
	if shared, found := c.sharedLocals.Load(key); ok && found {
		for _, path := range shared.(*sharedLocal).reads {
			c.reads[path] = true
		}
		c.localKeys[local.Name] = key
		return shared.(*sharedLocal).Measured
	}
	if result == nil {
		result = c.evaluateLocal(evaluate)
	}
	if ok && result.Size >= leastShared && !result.unitSpecific {
		c.sharedLocals.Store(key, result)
		c.localKeys[local.Name] = key
	}
	return result.Measured
}

func (c *config) evaluateLocal(evaluate func() eval.Measured) *sharedLocal {
	outerReads, outerUses := c.reads, c.unitSpecificCalls
	c.reads = map[string]bool{}
	defer func() { maps.Copy(outerReads, c.reads); c.reads = outerReads }()
	value := evaluate()
	return &sharedLocal{value, slices.Collect(maps.Keys(c.reads)), c.unitSpecificCalls > outerUses}
}

// keyOf reports false if the value may depend on more than the key would hold.
func (c *config) keyOf(expr *syntax.Expr) (key localKey, ok bool) {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%t %q", expr.IsJSON(), expr.Range.Text())
	ok, functions := true, c.functions()
	_ = hclsyntax.VisitAll(expr.Node(), func(node hclsyntax.Node) hcl.Diagnostics {
		var input string
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if ok {
				input, ok = c.inputOfReference(node.Traversal)
			}
		case *hclsyntax.FunctionCallExpr:
			if _, ofTerragrunt := functions[node.Name]; ok && (ofTerragrunt || node.Name == "file") {
				input, ok = c.inputOfCall(expr, node)
			}
			ok = ok && node.Name != "templatefile" // a template may call any function
		}
		_, _ = fmt.Fprintf(sum, "%q", input)
		return nil
	})
	return localKey(sum.Sum(nil)), ok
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
	if len(call.Args) == 0 || call.Name != "file" && call.Name != "read_terragrunt_config" {
		return c.scope.String(within.Part(call))
	}
	path, known := c.scope.String(within.Part(call.Args[0]))
	if call.Name == "file" {
		return c.scope.Path(path), known
	}
	return c.abs(path), known
}
