package terragrunt

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// readOnlyPrograms are common in hooks and add no Terraform file. A hook has no shell, so echo cannot redirect.
var readOnlyPrograms = []string{
	"echo", "printf", "true", "pwd", "ls", "cat", "sleep",
	"tflint", "tfsec", "trivy", "checkov", "conftest", "infracost",
}

// earlyCommands are those whose after_hook runs before plan or apply reads the files.
var earlyCommands = []string{"terragrunt-read-config", "init-from-module", "init"}

// hooksMayWrite reports whether a hook may change the working directory before the engine reads it.
func (c *config) hooksMayWrite() bool {
	for _, layer := range c.layers() {
		for terraform := range layer.body.BlocksOf("terraform") {
			// JSON shows hooks as attributes.
			if terraform.Attribute("before_hook") != nil || terraform.Attribute("after_hook") != nil ||
				slices.ContainsFunc(terraform.Blocks, layer.mayWrite) {
				return true
			}
		}
	}
	return false
}

func (c *config) mayWrite(hook *syntax.Block) bool {
	if hook.Type != "before_hook" && hook.Type != "after_hook" {
		return false
	}
	args := c.blockArguments(hook)
	if words, _ := elementsOf(args.value("execute")); len(words) > 0 {
		if program, _ := eval.AsString(words[0]); slices.Contains(readOnlyPrograms, path.Base(program)) {
			return false
		}
	}
	commands, known := elementsOf(args.value("commands"))
	return hook.Type == "before_hook" || !known || slices.ContainsFunc(commands, func(command cty.Value) bool {
		name, known := eval.AsString(command)
		return !known || slices.Contains(earlyCommands, name)
	})
}
