// Package provisioner works out which local files a provisioner opens, and where it will look for them. It runs nothing.
package provisioner

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	// Script and WorkingDir are the arguments of a local-exec, or nil.
	Script, WorkingDir *syntax.Attribute

	// start is where the command runs, and files what it or the provisioner opens from there.
	start File
	files []File
	// commands parses the script when it is first asked for. It gives nothing if no POSIX shell runs that.
	commands func() []*shell.Command
}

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
			p := &Provisioner{Module: m, Resource: resource, Block: block, start: File{known: true}, commands: func() []*shell.Command { return nil }}
			p.read(scope)
			all = append(all, p)
		}
	}
	return all
}

func (p *Provisioner) read(scope *eval.Scope) {
	switch p.Block.Label(0) {
	case "file":
		p.readArgument(scope, "source", Source)
	case "remote-exec":
		p.readArgument(scope, "script", Script)
		p.readArgument(scope, "scripts", Script)
	case "local-exec":
		p.readCommand(scope)
	}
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
	p.Script, p.WorkingDir = p.Block.Attribute("command"), p.Block.Attribute("working_dir")
	if p.WorkingDir != nil {
		p.start = newFile(Directory, scope.Text(&p.WorkingDir.Value), &p.WorkingDir.Value)
	}
	if p.Script == nil || !shell.Runs(p.Block) {
		return
	}
	p.commands = sync.OnceValue(func() []*shell.Command { return shell.Parse(scope.Text(&p.Script.Value)) })
	if p.Block.Attribute("interpreter") != nil || slices.ContainsFunc(p.commands(), mayChangeDirectory) {
		return
	}
	for _, command := range p.commands() {
		p.files = append(p.files, p.filesOf(command)...)
	}
}

func mayChangeDirectory(command *shell.Command) bool {
	return slices.Contains([]string{"cd", "pushd", "popd", "eval"}, command.Name())
}

var (
	// launcher matches the words before a program that another starts for it.
	launcher    = regexp.MustCompile(`^(sudo|env|exec|nohup|time|timeout|command|poetry|pipenv|uv|run|-E|\d+[smh]?|\w+=.*)$`)
	interpreter = regexp.MustCompile(`^((ba|da|z|k)?sh|python[\d.]*|node|ruby|perl|pwsh|source|\.)$`)
	// plainSwitch matches the options of a shell or of Python that take no value.
	plainSwitch = regexp.MustCompile(`^-([ux]|[eux]{2,3})$`)
	// opensNothing lists the programs that do not fail for a path that leads nowhere, or take it as text.
	opensNothing = []string{"echo", "printf", "rm", "test", "[", "mkdir", "ssh", "true", ":"}
)

// invocation returns the name of the program that a command starts, and its words from that program on.
func invocation(command *shell.Command) (program string, words []shell.Word) {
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
	program, words := invocation(command)
	var files []File
	add := func(role Role, word shell.Word) {
		if !word.Pattern {
			f := newFile(role, word.Text, &p.Script.Value)
			f.command = command
			files = append(files, f)
		}
	}
	for _, redirect := range command.Redirects {
		if redirect.Direction != shell.Here {
			add(redirected, redirect.Word)
		}
	}
	if len(words) == 0 || slices.Contains(opensNothing, program) {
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
