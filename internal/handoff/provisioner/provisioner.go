// Package provisioner works out which local files a provisioner opens, and where it will look for them.
// It runs nothing.
package provisioner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Provisioner is a provisioner block, read once for all the roots that run it.
type Provisioner struct {
	Module   *wiring.Module
	Resource *configs.Resource
	Block    *syntax.Block
	// Command and WorkingDir are the arguments of a local-exec, or nil.
	Command, WorkingDir *syntax.Attribute
	// Dir is working_dir. Without one it is the empty path.
	Dir File

	// files is what the provisioner or its command opens.
	files []File
	// commands is Command parsed. It is empty unless a POSIX shell runs it.
	commands []*shell.Command
}

// readAll returns the provisioners of a module, each resource's in the order in which they run.
func readAll(m *wiring.Module) []*Provisioner {
	var all []*Provisioner
	var scope *eval.Scope
	for _, resource := range m.ResourceBlocks {
		for block := range resource.Block.BlocksOf("provisioner") {
			if scope == nil {
				// With no ModuleDir, path.module and path.root stay holes, which each root fills in.
				env := m.Env(m.Dir)
				env.ModuleDir, env.Store = "", nil
				scope = eval.New(env)
			}
			p := &Provisioner{Module: m, Resource: resource, Block: block, Dir: File{known: true}}
			switch block.Label(0) {
			case "file":
				p.readArgument(scope, "source", Source)
			case "remote-exec":
				p.readArgument(scope, "script", Script)
				p.readArgument(scope, "scripts", Script)
			case "local-exec":
				p.readCommand(scope)
			}
			all = append(all, p)
		}
	}
	return all
}

func (p *Provisioner) readArgument(scope *eval.Scope, name string, role Role) {
	argument := p.Block.Attribute(name)
	if argument == nil {
		return
	}
	values, isList := argument.Value.Elements()
	if !isList {
		values = []*syntax.Expr{&argument.Value}
	}
	for _, value := range values {
		p.files = append(p.files, newFile(role, scope.Text(value), value))
	}
}

func (p *Provisioner) readCommand(scope *eval.Scope) {
	p.Command, p.WorkingDir = p.Block.Attribute("command"), p.Block.Attribute("working_dir")
	if p.WorkingDir != nil {
		p.Dir = newFile(Directory, scope.Text(&p.WorkingDir.Value), &p.WorkingDir.Value)
	}
	if p.Command == nil || !shell.Runs(p.Block) {
		return
	}
	p.commands = shell.Parse(scope.Text(&p.Command.Value))
	if p.Block.Attribute("interpreter") != nil || slices.ContainsFunc(p.commands, mayChangeDirectory) {
		return
	}
	for _, command := range p.commands {
		p.files = append(p.files, p.filesOf(command)...)
	}
}

func mayChangeDirectory(command *shell.Command) bool {
	return slices.Contains([]string{"cd", "pushd", "popd", "eval"}, command.Name())
}

var (
	// launcher matches the words that come before the real program, as in "sudo -E timeout 5m PROGRAM".
	launcher = regexp.MustCompile(
		`^(sudo|env|exec|nohup|time|timeout|command|poetry|pipenv|uv|run|-E|\d+[smh]?|\w+=.*)$`)
	interpreter = regexp.MustCompile(`^((ba|da|z|k)?sh|python[\d.]*|node|ruby|perl|pwsh|source|\.)$`)
	// plainSwitch matches the options of a shell or of Python that take no value.
	plainSwitch = regexp.MustCompile(`^-([ux]|[eux]{2,3})$`)
	// toleratesMissing lists the programs that do not fail for a path that leads nowhere, or take it as text.
	toleratesMissing = []string{"echo", "printf", "rm", "test", "[", "mkdir", "ssh", "true", ":"}
)

// programOf returns the name of the program that a command starts, and its words from that program on.
func programOf(command *shell.Command) (program string, words []shell.Word) {
	words = command.Words
	for len(words) > 0 && launcher.MatchString(words[0].Value) {
		words = words[1:]
	}
	if len(words) == 0 {
		return "", nil
	}
	return path.Base(words[0].Value), words
}

const playbookProgram = "ansible-playbook"

func (p *Provisioner) filesOf(command *shell.Command) []File {
	program, words := programOf(command)
	var files []File
	add := func(role Role, word shell.Word) {
		if !word.Pattern {
			f := newFile(role, word.Text, &p.Command.Value)
			f.command = command
			files = append(files, f)
		}
	}
	for _, redirect := range command.Redirects {
		if redirect.Direction != shell.Here {
			add(redirected, redirect.Word)
		}
	}
	if len(words) == 0 || slices.Contains(toleratesMissing, program) {
		return files
	}
	if strings.Contains(words[0].Value, "/") {
		add(Program, words[0])
	}
	if program == playbookProgram {
		for _, input := range ansible.Inputs(words[1:]) {
			if input.Role != ansible.Hosts || !strings.Contains(input.Word.Value, ",") {
				add(Role(input.Role), input.Word)
			}
		}
		return files
	}
	script := slices.IndexFunc(words[1:], func(word shell.Word) bool { return !plainSwitch.MatchString(word.Value) })
	for i, word := range words[1:] {
		if i == script && interpreter.MatchString(program) && !strings.HasPrefix(word.Value, "-") {
			add(Script, word)
		} else {
			add(operand, word)
		}
	}
	return files
}
