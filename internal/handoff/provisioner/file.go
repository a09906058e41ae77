package provisioner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Role is what a file is for, in the words of messages. Each ansible.Role is one too.
type Role string

// The roles.
const (
	Source    Role = "source"
	Script    Role = "script"
	Program   Role = "program"
	Directory Role = "working directory"
	// redirected is a file that the shell opens for a command. It need not exist yet.
	redirected Role = "redirected file"
	// operand is an argument that need not be a file at all.
	operand = Role(ansible.Other)
)

// A File is a path that a provisioner opens.
type File struct {
	Role Role
	// Path is what follows PathModule and its slash. It may have holes.
	Path string
	// PathModule is the path.module that starts the path, or nil.
	PathModule *syntax.Expr
	// In is the argument or the element in which the path is written.
	In *syntax.Expr

	// known is set when the path is relative and has no holes.
	known bool
	// fromRoot is set when it starts with path.root, and so is meant to be in the root module.
	fromRoot bool
	command  *shell.Command
}

func newFile(role Role, written eval.Text, in *syntax.Expr) File {
	f := File{Role: role, Path: written.Value, In: in}
	rest, startsWithHole := strings.CutPrefix(strings.TrimPrefix(written.Value, "./"), eval.Hole)
	if startsWithHole && len(written.Holes) > 0 && written.Holes[0] != nil && (rest == "" || rest[0] == '/') {
		switch steps := eval.Steps(written.Holes[0]); {
		case slices.Equal(steps, []string{"path", "module"}):
			f.Path, f.PathModule = strings.TrimLeft(rest, "/"), written.Holes[0]
		case slices.Equal(steps, []string{"path", "root"}):
			f.Path, f.fromRoot = strings.TrimLeft(rest, "/"), true
		}
	}
	f.known = written.Value != "" && !strings.ContainsAny(f.Path, eval.Hole+`\:`+"\x00") && !isRooted(f.Path)
	return f
}

func isRooted(path string) bool { return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~") }

// from returns where the path leads from a directory, given the value of path.module.
func (f File) from(dir, modulePath string) string {
	if f.PathModule != nil {
		dir = filepath.Join(dir, modulePath)
	}
	return filepath.Join(dir, filepath.FromSlash(f.Path))
}

// Written returns the path for a message.
func (f File) Written() string {
	path := strings.ReplaceAll(f.Path, eval.Hole, "${...}")
	switch {
	case f.PathModule != nil:
		return strings.TrimSuffix("${path.module}/"+path, "/")
	case f.fromRoot:
		return "${path.root}/" + path
	}
	return path
}

// Range returns where the path is written, or else all of the expression that gives it.
func (f File) Range() text.Range {
	in, written := f.In.Range, f.Written()
	if at := strings.Index(in.Text(), written); at >= 0 {
		return in.File.Range(in.Start+at, in.Start+at+len(written))
	}
	return in
}
