package syntax

import (
	"bytes"
	"cmp"
	"slices"

	legacy "github.com/hashicorp/hcl/hcl/parser"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/text"
)

// alwaysRead names the attributes whose expressions every run needs, so they are not parsed twice.
var alwaysRead = map[string]bool{
	"source": true, "provider": true, "providers": true, "alias": true, "required_version": true,
}

func parseNative(file *text.File, piece int) (Body, *Fault) {
	ends, fault := measure(file, inCode, piece)
	var whole Body
	start := hcl.InitialPos
	for _, end := range ends {
		parsed, diags := hclsyntax.ParseConfig(file.Bytes[start.Byte:end], "", start)
		body := convertBody(file, parsed.Body.(*hclsyntax.Body), false)
		diags = slices.DeleteFunc(diags, func(d *hcl.Diagnostic) bool {
			return d.Severity != hcl.DiagError || restoreRepeatedEntry(file, &body, d)
		})
		if len(diags) > 0 {
			fault = explain(file, diags)
			fault.Legacy = validBefore012(file)
			return Body{}, fault
		}
		whole.Attributes = append(whole.Attributes, body.Attributes...)
		whole.Blocks = append(whole.Blocks, body.Blocks...)
		start.Line += bytes.Count(file.Bytes[start.Byte:end], []byte("\n"))
		start.Byte = end
	}
	return whole, fault
}

func convertBody(file *text.File, from *hclsyntax.Body, keepAll bool) Body {
	body := Body{Attributes: pointers[Attribute](len(from.Attributes)), Blocks: pointers[Block](len(from.Blocks))}
	filled := 0
	for _, parsed := range from.Attributes {
		body.Attributes[filled].fill(file, parsed, keepAll || alwaysRead[parsed.Name])
		filled++
	}
	slices.SortFunc(body.Attributes, byPosition)
	for i, parsed := range from.Blocks {
		block := body.Blocks[i]
		block.Type, block.Header = parsed.Type, rangeIn(file, parsed.DefRange())
		block.Braces = rangeIn(file, hcl.RangeBetween(parsed.OpenBraceRange, parsed.CloseBraceRange))
		for i, label := range parsed.Labels {
			block.Labels = append(block.Labels, Label{Value: label, Range: rangeIn(file, parsed.LabelRanges[i])})
		}
		if parsed.Body != nil {
			block.Body = convertBody(file, parsed.Body, parsed.Type == "required_providers" || parsed.Type == "provider_meta")
		}
	}
	return body
}

func byPosition(a, b *Attribute) int { return cmp.Compare(a.NameRange.Start, b.NameRange.Start) }

func (a *Attribute) fill(file *text.File, parsed *hclsyntax.Attribute, keep bool) {
	a.Name, a.NameRange = parsed.Name, rangeIn(file, parsed.NameRange)
	a.Value.Range = rangeIn(file, hcl.RangeBetween(parsed.Expr.Range(), parsed.SrcRange))
	if keep {
		a.Value.node = limitCost(parsed.Expr)
	}
}

// restoreRepeatedEntry puts back an entry of required_providers that the parser dropped for its
// repeated name. A rule reports and fixes the repetition, so it must not count as a syntax error.
func restoreRepeatedEntry(file *text.File, body *Body, d *hcl.Diagnostic) bool {
	const maxEntries = 200 // each repeat is parsed up to the end of its block
	if d.Summary != "Attribute redefined" || d.Subject == nil {
		return false
	}
	name := rangeIn(file, *d.Subject)
	for terraform := range body.BlocksOf("terraform") {
		for block := range terraform.BlocksOf("required_providers") {
			if !block.Braces.Contains(name) || len(block.Attributes) > maxEntries {
				continue
			}
			rest, _ := hclsyntax.ParseConfig(file.Bytes[name.Start:block.Braces.End-1], "", d.Subject.Start)
			if parsed := rest.Body.(*hclsyntax.Body).Attributes[name.Text()]; parsed != nil {
				repeated := &Attribute{}
				repeated.fill(file, parsed, true)
				block.Attributes = append(block.Attributes, repeated)
				slices.SortFunc(block.Attributes, byPosition)
				return true
			}
		}
	}
	return false
}

// validBefore012 reports whether the parser of Terraform 0.11 accepts the file.
func validBefore012(file *text.File) (valid bool) {
	const largest = 256 << 10 // that parser reads strings differently, so the nesting limit may not protect it
	defer func() { valid = recover() == nil && valid }()
	if len(file.Bytes) > largest {
		return false
	}
	_, err := legacy.Parse(file.Bytes)
	return err == nil
}
