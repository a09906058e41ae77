package shell

import (
	"regexp"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

var posixShell = regexp.MustCompile(`\b(ba|da|z|k)?sh\b`)

// Runs reports whether a POSIX shell runs the command of a local-exec block.
func Runs(block *syntax.Block) bool {
	interpreter := block.Attribute("interpreter")
	return interpreter == nil || posixShell.Match(interpreter.Value.Range.Bytes())
}
