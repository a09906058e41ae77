package generator

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// addCommandFiles adds what a local-exec provisioner writes through redirections and tee.
func (g *Generator) addCommandFiles(root *wiring.Root, scope *eval.Scope, provisioner *syntax.Block) {
	script := provisioner.Attribute("command")
	if provisioner.Label(0) != "local-exec" || script == nil || !shell.Runs(provisioner) {
		return
	}
	workDir := root.RootModule.Dir
	if argument := provisioner.Attribute("working_dir"); argument != nil {
		workDir = enter(workDir, scope.Text(&argument.Value))
	}
	written := scope.Text(&script.Value)
	unknown := written.Holes
	if environment := provisioner.Attribute("environment"); environment != nil {
		unknown = append(slices.Clip(unknown), &environment.Value)
	}
	for _, command := range shell.Parse(written) {
		name := command.Name()
		if (name == "cd" || name == "pushd") && len(command.Words) == 2 && command.Words[1].Literal() {
			workDir = enter(workDir, command.Words[1].Text)
		} else if name == "cd" || name == "pushd" || name == "popd" {
			workDir = ""
		}
		for _, target := range targets(command) {
			f := File{Root: root, Range: script.Value.Range}
			f.Content.Value = output(command, scope, workDir)
			if strings.Contains(f.Content.Value, eval.Hole) {
				f.Content.Holes = unknown
			}
			g.add(f, scope, workDir, target.Value)
		}
	}
}

// enter returns the working directory after a change, or "" if it is unknown.
func enter(workDir string, target eval.Text) string {
	if workDir == "" || !target.Known() || target.Value == "-" {
		return ""
	}
	return resolvePath(workDir, target.Value)
}

// operands returns a command's arguments without its options.
func operands(command *shell.Command) []shell.Word {
	isOption := func(w shell.Word) bool { return strings.HasPrefix(w.Value, "-") }
	return slices.DeleteFunc(slices.Clone(command.Words[1:]), isOption)
}

// targets returns the files that receive a command's output.
func targets(command *shell.Command) []shell.Word {
	var files []shell.Word
	if command.Name() == "tee" {
		files = operands(command)
	}
	for _, r := range command.Redirects {
		if (r.Direction == shell.Write || r.Direction == shell.Append) && (r.Descriptor == "" || r.Descriptor == "1") {
			return append(files, r.Word)
		}
	}
	return files
}

// output returns the text that a command prints, or the template of it, as far as that is known.
func output(command *shell.Command, scope *eval.Scope, workDir string) string {
	var parts []string
	read := func(name shell.Word) {
		if file, ok := scope.Read(resolvePath(workDir, name.Value)); ok && workDir != "" && name.Literal() {
			parts = append(parts, string(file.Bytes))
		}
	}
	switch command.Name() {
	case "echo", "printf":
		for _, word := range operands(command) {
			parts = append(parts, word.Value)
		}
		return strings.Join(parts, " ")
	case "cat", "sed":
		for _, word := range operands(command) {
			read(word)
		}
	case "tee", "envsubst":
	default:
		return ""
	}
	for _, r := range command.Redirects {
		switch r.Direction {
		case shell.Here:
			parts = append(parts, r.Word.Value)
		case shell.Read:
			read(r.Word)
		}
	}
	for _, earlier := range command.Input {
		parts = append(parts, output(earlier, scope, workDir))
	}
	return strings.Join(parts, "\n")
}
