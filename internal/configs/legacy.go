package configs

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// These read a file that does not parse, so that one slip in it does not change the age of its tree.
var (
	// variableOf011 matches what isVariableOf011 looks for.
	variableOf011 = regexp.MustCompile(`(?m)^variable\s[^{}]*\{[^{}]*?\b(type\s*=\s*"(string|list|map)"|default\s*\{)`)
	// signOf013 matches an entry with a source, or a lower bound of 0.13 or more on the engine.
	signOf013 = regexp.MustCompile(`required_providers[\s=]*\{([^{}]|\{[^{}]*\})*?\{[^{}]*\bsource\b` +
		`|required_version\s*=\s*"[>~= ]*([1-9]|0\.1[3-9])`)
)

// bareExpression matches an argument whose value is a reference, a function call or a type, without quotes.
var bareExpression = regexp.MustCompile(`(?m)^[ \t]*[\w-]+ += +\[?([a-z][\w-]*[.(]|(string|number|bool|any)\b)`)

func (m *Module) countLegacySyntax(doc *syntax.Document) {
	if doc.Fault != nil {
		m.LegacyForms += len(variableOf011.FindAllIndex(doc.File.Bytes, 2))
		if doc.Fault.Legacy {
			m.LegacyFiles++
		}
		// A quoted name alone may be a slip. Among values in the old "${...}" form it is how the author wrote.
		if doc.Fault.Legacy && strings.HasSuffix(doc.Fault.Message, "Invalid argument name") && doc.File.Contains(`= "${`) {
			m.LegacyForms++
		}
	}
	for _, block := range doc.Blocks {
		if isBlockOf011(block) {
			m.LegacyForms++
		}
	}
}

// Needs013 reports whether the module has something that came with Terraform 0.13 or later, or demands such a release.
func (m *Module) Needs013() bool {
	hasSource := func(entry *RequiredProvider) bool { return entry.Source != nil }
	hasForEach := func(call *ModuleCall) bool { return call.Block.Attribute("for_each") != nil }
	hidesSign := func(f ParsedFile) bool { return f.Doc.Fault != nil && signOf013.Match(f.Doc.File.Bytes) }
	return slices.ContainsFunc(m.RequiredProviders, hasSource) || slices.ContainsFunc(m.ModuleCalls, hasForEach) ||
		len(m.Imports) > 0 || slices.ContainsFunc(m.Files, hidesSign) ||
		!addrs.EngineAdmits(append(m.RequiredVersionTexts(), "< 0.13.0"), "0.1.0")
}

// HasBareExpression reports whether the module has an expression outside quotes, which came with Terraform 0.12.
func (m *Module) HasBareExpression() bool {
	return slices.ContainsFunc(m.Files, func(f ParsedFile) bool { return bareExpression.Match(f.Doc.File.Bytes) })
}

func isBlockOf011(block *syntax.Block) bool {
	switch block.Type {
	case "variable":
		return isVariableOf011(block)
	case "module":
		return isCallOf011(block)
	case string(Managed), string(Data):
		return hasMapAsBlock(block)
	}
	return false
}

// isVariableOf011 looks for a quoted type or a default written as a block.
func isVariableOf011(variable *syntax.Block) bool {
	typ := variable.Attribute("type")
	quoted := typ != nil && !typ.Value.IsJSON() && slices.Contains([]string{`"string"`, `"list"`, `"map"`}, string(typ.Value.Range.Bytes()))
	return quoted || variable.Block("default") != nil
}

// mapArguments holds well-known arguments that Terraform 0.11 let one write as a block.
var mapArguments = map[string]string{"template_file": "vars", "null_resource": "triggers", "terraform_remote_state": "config"}

func hasMapAsBlock(resource *syntax.Block) bool {
	name, known := mapArguments[resource.Label(0)]
	return known && resource.Block(name) != nil
}

// isCallOf011 looks for a source without its ./ beside an argument in the old "${...}" form.
// Either alone is a slip that a current configuration can have.
func isCallOf011(call *syntax.Block) bool {
	source := readStringArgument(call, "source")
	if call.Dialect == syntax.JSON || source == nil || !source.Constant {
		return false
	}
	lacksDotSlash := !strings.ContainsAny(source.Text, ".:") && strings.Count(source.Text, "/") <= 1
	return lacksDotSlash && slices.ContainsFunc(call.Attributes, func(a *syntax.Attribute) bool {
		written := a.Value.Range.Bytes()
		return bytes.HasPrefix(written, []byte(`"${`)) && bytes.HasSuffix(written, []byte(`}"`)) && bytes.Count(written, []byte("${")) == 1
	})
}
