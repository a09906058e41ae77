package terragrunt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
)

// earlyCommands are those whose after_hook runs before plan or apply reads the files.
var earlyCommands = []string{"terragrunt-read-config", "init-from-module", "init"}

// readingCommands are those whose before_hook may prepare the files for a run that tfwire judges.
var readingCommands = append([]string{"validate", "plan", "apply"}, earlyCommands...)

// A namedBlock is a hook or an extra_arguments block.
type namedBlock struct {
	arguments
	name string
}

// namedBlocks returns the blocks of one type in the terraform block. One replaces an inherited one of its name.
func (c *config) namedBlocks(blockType string) (blocks []namedBlock) {
	replaced := map[string]bool{}
	for _, layer := range c.layers() {
		first := len(blocks)
		for terraform := range layer.body.BlocksOf("terraform") {
			for block := range terraform.BlocksOf(blockType) {
				if !replaced[block.Label(0)] {
					blocks = append(blocks, namedBlock{layer.blockArguments(block), block.Label(0)})
				}
			}
		}
		for _, block := range blocks[first:] {
			replaced[block.name] = true
		}
	}
	return blocks
}

// mayRunFor reports whether the block's commands may have one of those given.
func (b namedBlock) mayRunFor(wanted ...string) bool {
	commands, known := elementsOf(b.value("commands"))
	return !known || slices.ContainsFunc(commands, func(command cty.Value) bool {
		name, known := eval.AsString(command)
		return !known || slices.Contains(wanted, name)
	})
}

// words returns as much as is known of a list of strings. A list that is unknown is one unknown word.
func (b namedBlock) words(name string) (words []string) {
	list := b.written[name]
	if list == nil {
		return nil
	}
	if elements, writtenOut := list.Elements(); writtenOut {
		for _, element := range elements {
			words = append(words, b.config.scope.Text(element).Value)
		}
		return words
	}
	values, known := elementsOf(b.value(name))
	if !known {
		return []string{eval.Hole}
	}
	for _, value := range values {
		word, known := eval.AsString(value)
		if !known {
			word = eval.Hole
		}
		words = append(words, word)
	}
	return words
}

// checkHooks notes each hook that may change the working directory before the engine reads it.
// Such a hook may delete the lock file too.
func (e *evaluation) checkHooks() {
	for _, hookType := range []string{"before_hook", "after_hook"} {
		commands := readingCommands
		if hookType == "after_hook" {
			commands = earlyCommands
		}
		// JSON shows hooks as attributes.
		if hooks, _ := e.own.terraformArgument(hookType); hooks != nil {
			e.unit.MayUpgrade = true
			e.obstruct(hooks.Range, "a %s in JSON may write files", hookType)
		}
		for _, hook := range e.own.namedBlocks(hookType) {
			condition, _ := hook.string("if", "true")
			if condition != "false" && hook.mayRunFor(commands...) && !leavesCodeAlone(hook.words("execute")) {
				e.unit.MayUpgrade = true
				e.obstruct(hook.header, "the %s %q may write files", hookType, hook.name)
				e.hookedFiles = append(e.hookedFiles, hook.namedFiles()...)
			}
		}
	}
}

var (
	codeFile   = regexp.MustCompile(`[\w.*?-]+\.(tf|tofu)(\.json)?\b`)
	scriptFile = regexp.MustCompile(`[^\s"']+\.(sh|bash|py|ps1)\b`)
)

// namedFiles returns the names and the patterns of Terraform files in a hook's command, and in the scripts that it runs.
func (b namedBlock) namedFiles() []string {
	command := strings.Join(b.words("execute"), " ")
	names := codeFile.FindAllString(strings.ReplaceAll(command, eval.Hole, "*"), -1)
	for _, script := range scriptFile.FindAllString(command, -1) {
		if file, found := b.config.scope.Read(b.config.abs(script)); found {
			names = append(names, codeFile.FindAllString(string(file.Bytes), -1)...)
		}
	}
	return names
}

// isHooked reports whether a hook names a file of the working directory. It may then remove or rewrite that file,
// as people do with the provider blocks of a source that is not theirs.
func (e *evaluation) isHooked(name string) bool {
	return slices.ContainsFunc(e.hookedFiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// leaveOutHooked drops the copied files that a hook names.
func (e *evaluation) leaveOutHooked() {
	if len(e.hookedFiles) == 0 {
		return
	}
	for _, file := range e.unit.Files(e.store) {
		if e.isHooked(file.Name) {
			e.unit.leaveOut(file.Name)
		}
	}
}
