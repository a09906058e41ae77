// Package shell reads the command of a local-exec provisioner, of which only parts may be known. It runs nothing.
package shell

import (
	"regexp"
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// MaxSize is the longest script that is read. It also bounds the nesting of keywords.
const MaxSize = 64 << 10

// A Command is a simple command. One that only assigns or redirects has no words.
type Command struct {
	Words []Word
	// Redirects lists the command's own redirections, then those of each compound command round it.
	Redirects []Redirect
	// Input lists the commands whose output is piped into this one.
	Input []*Command
}

// Name returns the program without its directory, or "" if that is unknown.
func (c *Command) Name() string {
	if len(c.Words) == 0 {
		return ""
	}
	program := c.Words[0].Value
	if name := program[strings.LastIndexByte(program, '/')+1:]; !strings.Contains(name, eval.Hole) {
		return name
	}
	return ""
}

// A Direction says what a redirection does.
type Direction int

// The directions.
const (
	// Write replaces a file, and Append adds to one.
	Write Direction = iota + 1
	Append
	Read
	// Here feeds the command a heredoc or a here-string.
	Here
)

// A Redirect is one redirection. Those between descriptors, such as 2>&1, are left out.
type Redirect struct {
	Direction Direction
	// Descriptor is the number before the operator, or "".
	Descriptor string
	// Word is the file, or the text for Here.
	Word Word
}

var directions = map[sh.RedirOperator]Direction{
	sh.RdrOut: Write, sh.RdrClob: Write, sh.RdrAll: Write, sh.AppOut: Append, sh.AppAll: Append,
	sh.RdrIn: Read, sh.Hdoc: Here, sh.DashHdoc: Here, sh.WordHdoc: Here,
}

// Parse returns the simple commands of a script in the order of its text, whatever they are nested in.
// It returns nothing for a script that does not parse or is past a limit.
func Parse(script eval.Text) []*Command {
	if len(script.Value) > MaxSize || tooDeep(script.Value) {
		return nil
	}
	file, err := sh.NewParser().Parse(strings.NewReader(script.Value), "")
	if err != nil {
		return nil
	}
	r := reader{script: script}
	for offset, character := range script.Value {
		if string(character) == eval.Hole {
			r.holeOffsets = append(r.holeOffsets, offset)
		}
	}
	r.descend(file, surroundings{})
	return r.commands
}

func tooDeep(script string) bool {
	depth := 0
	for _, character := range script {
		switch character {
		case '(', '{', '[':
			depth++
			if depth > syntax.MaxNesting {
				return true
			}
		case ')', '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return false
}

type reader struct {
	script      eval.Text
	holeOffsets []int
	commands    []*Command
}

// surroundings is the redirections and the pipe that a statement inherits from those round it.
type surroundings struct {
	redirects []Redirect
	input     []*Command
}

func (r *reader) descend(node sh.Node, outer surroundings) {
	sh.Walk(node, func(node sh.Node) bool {
		statement, ok := node.(*sh.Stmt)
		if ok {
			r.statement(statement, outer)
		}
		return !ok
	})
}

func (r *reader) statement(statement *sh.Stmt, outer surroundings) {
	if own := r.redirects(statement.Redirs); len(own) > 0 {
		outer.redirects = append(own, outer.redirects[:min(len(outer.redirects), syntax.MaxNesting)]...)
	}
	switch node := statement.Cmd.(type) {
	case nil:
		r.commands = append(r.commands, &Command{Redirects: outer.redirects})
	case *sh.CallExpr:
		r.descend(node, surroundings{}) // substitutions run first, and their output is captured
		command := &Command{Redirects: outer.redirects, Input: outer.input}
		for _, argument := range node.Args {
			command.Words = append(command.Words, r.word(argument, bare))
		}
		r.commands = append(r.commands, command)
	case *sh.BinaryCmd:
		if node.Op != sh.Pipe && node.Op != sh.PipeAll {
			r.descend(node, outer)
			break
		}
		first := len(r.commands)
		r.statement(node.X, surroundings{input: outer.input})
		r.statement(node.Y, surroundings{redirects: outer.redirects, input: slices.Clip(r.commands[first:])})
	default:
		r.descend(node, outer)
	}
}

func (r *reader) redirects(written []*sh.Redirect) []Redirect {
	var all []Redirect
	for _, one := range written {
		redirect := Redirect{Direction: directions[one.Op]}
		if one.N != nil {
			redirect.Descriptor = one.N.Value
		}
		switch {
		case redirect.Direction == 0:
			continue
		case one.Op != sh.Hdoc && one.Op != sh.DashHdoc:
			redirect.Word = r.word(one.Word, bare)
		case one.Word.Lit() == "" || strings.Contains(one.Word.Lit(), `\`):
			redirect.Word = r.word(one.Hdoc, verbatim)
		default:
			redirect.Word = r.word(one.Hdoc, inHeredoc)
		}
		all = append(all, redirect)
	}
	return all
}

var posixShell = regexp.MustCompile(`\b(ba|da|z|k)?sh\b`)

// Runs reports whether a POSIX shell runs the command of a local-exec block.
func Runs(block *syntax.Block) bool {
	interpreter := block.Attribute("interpreter")
	return interpreter == nil || posixShell.Match(interpreter.Value.Range.Bytes())
}
