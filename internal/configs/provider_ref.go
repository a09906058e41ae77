package configs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A RefForm is how a reference is written.
type RefForm int

const (
	// Bare is aws.west, or the JSON string that holds it.
	Bare RefForm = iota
	// Quoted is "aws.west" in native syntax.
	Quoted
	// Wrapped is "${aws.west}" or (aws.west).
	Wrapped
	// Computed is any other expression. It has no name.
	Computed
)

// A RefSite is where a reference stands.
type RefSite int

// The sites.
const (
	ProviderArgument RefSite = iota
	PassedKey
	PassedValue
	AliasItem
)

// A ProviderConfigRef names a provider configuration. The engines read it as syntax and never evaluate it.
type ProviderConfigRef struct {
	addrs.LocalProviderConfig
	Expr *syntax.Expr
	Form RefForm
	Site RefSite
	// InstanceKey is the instance key in brackets, or nil.
	InstanceKey *syntax.Expr
	// Block is the resource, import, call or run that holds the reference. It is nil for an AliasItem.
	Block *syntax.Block
	// Replaced is set when an override file puts another in its place.
	Replaced bool
}

// Range returns the reference as written.
func (r *ProviderConfigRef) Range() text.Range { return r.Expr.Range }

// Readable reports whether it is clear which configuration is meant, even if the engine refuses the form.
func (r *ProviderConfigRef) Readable() bool { return r.Form != Computed }

// Names reports whether the reference can be read, and is to that configuration.
func (r *ProviderConfigRef) Names(local addrs.LocalProviderConfig) bool {
	return r.Readable() && r.LocalProviderConfig == local
}

// IsChildName reports whether the reference is a child module's own name for a configuration that it is passed.
func (r *ProviderConfigRef) IsChildName() bool { return r.Site == PassedKey || r.Site == AliasItem }

func (m *Module) addProviderConfigRef(expr *syntax.Expr, site RefSite, block *syntax.Block) *ProviderConfigRef {
	r := readProviderConfigRef(expr, site, block)
	m.ProviderConfigRefs = append(m.ProviderConfigRefs, r)
	return r
}

func readProviderConfigRef(expr *syntax.Expr, site RefSite, block *syntax.Block) *ProviderConfigRef {
	r := &ProviderConfigRef{Expr: expr, Site: site, Block: block}
	node := expr.Code().Node()
	if key, ok := node.(*hclsyntax.ObjectConsKeyExpr); ok {
		node = key.Wrapped
	}
	if _, isString := expr.String(); expr.IsJSON() && !isString {
		r.Form = Computed // not even null, which native syntax reads as a name
		return r
	}
	if r.read(node) {
		return r
	}
	if template, ok := node.(*hclsyntax.TemplateExpr); ok && !expr.IsJSON() {
		spelt, _ := expr.Part(template).String()
		steps, diags := hclsyntax.ParseTraversalAbs([]byte(spelt), "", hcl.InitialPos)
		if !diags.HasErrors() && r.read(&hclsyntax.ScopeTraversalExpr{Traversal: steps}) {
			r.Form = Quoted
			return r
		}
	}
	r.Form = Wrapped
	if !r.read(syntax.Unwrap(expr.Node())) {
		r.Form = Computed
	}
	return r
}

// read takes name, name.alias, name[key] or name.alias[key].
func (r *ProviderConfigRef) read(node hclsyntax.Expression) bool {
	var key hclsyntax.Expression
	if index, ok := node.(*hclsyntax.IndexExpr); ok {
		node, key = index.Collection, index.Key
	}
	if _, wrapped := node.(*hclsyntax.ParenthesesExpr); wrapped {
		return false
	}
	steps, diags := hcl.AbsTraversalForExpr(node)
	if diags.HasErrors() {
		return false
	}
	if index, ok := steps[len(steps)-1].(hcl.TraverseIndex); ok && key == nil {
		steps, key = steps[:len(steps)-1], &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
	}
	local := addrs.LocalProviderConfig{Name: steps.RootName()}
	if len(steps) > 1 {
		alias, ok := steps[1].(hcl.TraverseAttr)
		if !ok || len(steps) > 2 {
			return false
		}
		local.Alias = alias.Name
	}
	r.LocalProviderConfig = local
	if key != nil {
		r.InstanceKey = r.Expr.Part(key)
	}
	return true
}

// ReadProviderConfigRef reads an expression that stands where no reference belongs as if one did.
func ReadProviderConfigRef(expr *syntax.Expr) *ProviderConfigRef {
	return readProviderConfigRef(expr, PassedValue, nil)
}
