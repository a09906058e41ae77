package terragrunt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// mostObstacles is how many of a unit's obstacles are named.
const mostObstacles = 3

// WhyPartial says what keeps a unit from being seen in full, each with its file and line.
// It quotes no value, since a value may be a secret. It leaves out a remote source of which there is no copy.
func (u *Unit) WhyPartial() string {
	return u.About(strings.Join(u.obstacles, "; "))
}

// About says, for one of a stack's units, which one a sentence is about.
func (u *Unit) About(sentence string) string {
	if u.name == "" || sentence == "" {
		return sentence
	}
	return u.name + ": " + sentence
}

// obstruct notes that something at a range keeps the unit from being seen in full.
func (e *evaluation) obstruct(at text.Range, format string, arguments ...any) {
	u := e.unit
	u.Partial = true
	obstacle := fmt.Sprintf(format, arguments...) + " (" + e.lineOf(at) + ")"
	if len(u.obstacles) < mostObstacles && !slices.Contains(u.obstacles, obstacle) {
		u.obstacles = append(u.obstacles, obstacle)
	}
}

// obstructBy notes that something cannot be seen because a term is unknown, and names what makes it so.
func (e *evaluation) obstructBy(subject string, unknown term) {
	if unknown.expr == nil {
		e.obstruct(e.unit.Config.Range(0, 0), "%s cannot be evaluated", subject)
		return
	}
	cause := e.adoptTerm(unknown).cause()
	if cause.config.account.Spent() > eval.Budget { // then nothing in the file has a value, and any part may be the cause
		e.obstruct(unknown.expr.Range, "%s is past tfwire's limit on the cost of evaluation", subject)
		return
	}
	switch node := cause.node().(type) {
	case *hclsyntax.FunctionCallExpr:
		e.obstruct(cause.expr.Range, "%s depends on %s()%s", subject, node.Name, failures[node.Name])
	case *hclsyntax.ScopeTraversalExpr:
		steps := stepsOf(node.Traversal)
		e.obstruct(cause.expr.Range, "%s depends on %s", subject, strings.Join(steps[:min(len(steps), 2)], "."))
	default:
		e.obstruct(cause.expr.Range, "%s depends on an expression that cannot be evaluated", subject)
	}
}

// failures says why a function that tfwire evaluates has no result although its arguments are known.
var failures = map[string]string{
	"find_in_parent_folders": ", which finds no such file in the repository",
	"read_terragrunt_config": ", whose result is not known from the files",
	"file":                   ", whose file is not found in the repository",
	"fileexists":             ", whose file may be there when Terragrunt runs",
	"templatefile":           ", whose result is not known from the files",
	"get_repo_root":          ", which needs a Git repository",
}

func (e *evaluation) lineOf(at text.Range) string {
	path, line := at.File.Path, at.StartPosition().Line
	if !vfs.Within(e.repository, path) || e.packageOf(path) != nil {
		return fmt.Sprintf("the remote %s:%d", filepath.Base(path), line)
	}
	return fmt.Sprintf("%s:%d", filepath.ToSlash(relative(e.repository, path)), line)
}

// cause returns the innermost call or reference in an unknown term that is unknown, following references to other files.
func (t term) cause() term {
	named := t
	for t.config.mayFollow() {
		inner, found := t.definition()
		if !found || inner.value().IsWhollyKnown() {
			inner, found = t.unknownPart()
		}
		if !found {
			break
		}
		t = inner
		if t.hasName() {
			named = t
		}
	}
	return named
}

func (t term) hasName() bool {
	switch t.node().(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ScopeTraversalExpr:
		return true
	}
	return false
}

// roots holds the names that Terragrunt defines. Any other belongs to a loop, and is unknown only outside it.
var roots = []string{"local", "include", "dependency", "feature", "values", "unit", "stack"}

func (t term) unknownPart() (term, bool) {
	var parts []hclsyntax.Expression
	switch node := t.node().(type) {
	case *hclsyntax.ScopeTraversalExpr:
		// The rest of the reference leads into a value that is computed, as in local.account.id.
		if whole, found := t.config.definitionOf(stepsOf(node.Traversal[:min(len(node.Traversal), 2)])); found {
			return whole, !whole.value().IsWhollyKnown()
		}
	case *hclsyntax.ConditionalExpr:
		parts = []hclsyntax.Expression{node.Condition, node.FalseResult}
		if chosen, _ := t.config.scope.Bool(t.expr.Part(node.Condition)); chosen {
			parts[1] = node.TrueResult
		}
	default:
		parts = childrenOf(node)
	}
	for _, node := range parts {
		part := t.part(node)
		steps := eval.Steps(part.expr)
		if (steps == nil || slices.Contains(roots, steps[0])) && !part.value().IsWhollyKnown() {
			return part, true
		}
	}
	return term{}, false
}

func childrenOf(node hclsyntax.Expression) []hclsyntax.Expression {
	if loop, isLoop := node.(*hclsyntax.ForExpr); isLoop {
		return []hclsyntax.Expression{syntax.LoopCollection(loop), loop.ValExpr}
	}
	var w childWalker
	_ = hclsyntax.Walk(node, &w)
	return w.children
}

type childWalker struct {
	depth    int
	children []hclsyntax.Expression
}

func (w *childWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if child, isExpression := node.(hclsyntax.Expression); isExpression && w.depth == 1 {
		w.children = append(w.children, child)
	}
	w.depth++
	return nil
}

func (w *childWalker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.depth--
	return nil
}
