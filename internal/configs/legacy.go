package configs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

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
