package provisioner

import (
	"path"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/wiring"
)

// outputArguments gives, by resource type, the argument that names what it writes.
var outputArguments = map[string]string{
	"local_file": "filename", "local_sensitive_file": "filename",
	"archive_file": "output_path", "template_dir": "destination_dir",
}

var (
	// copiers write the files that their arguments name.
	copiers = []string{"cp", "mv", "ln", "rsync", "scp", "install", "tee", "touch", "mkdir",
		"curl", "wget", "git", "ssh-keygen", "zip", "tar"}
	// unpackers may write any file.
	unpackers = []string{"cp", "mv", "ln", "rsync", "scp", "git", "tar", "unzip", "make"}
)

// mayBeWritten reports whether anything in the root could make the file before the provisioner opens it.
func (r run) mayBeWritten(f File) bool {
	for _, earlier := range r.provisioners[r.Module] {
		if earlier.Resource == r.Resource && earlier.mayUnpackBefore(r.Provisioner, f) {
			return true
		}
		if earlier == r.Provisioner {
			break
		}
	}
	name := path.Base(f.Path)
	names := func(written eval.Text) bool { return mayName(written.Value, name) }
	return slices.ContainsFunc(r.root.Modules, func(m *wiring.Module) bool {
		return slices.ContainsFunc(r.writtenBy(m), names)
	})
}

// mayUnpackBefore reports whether a command before the one that opens f could write files without naming them.
func (p *Provisioner) mayUnpackBefore(opener *Provisioner, f File) bool {
	if p != opener && p.Command != nil && len(p.commands) == 0 {
		return true
	}
	for _, command := range p.commands {
		if p == opener && (command == f.command || f.command == nil) {
			break
		}
		program, _ := programOf(command)
		isScript := interpreter.MatchString(program) || strings.HasSuffix(program, ".sh")
		if isScript || slices.Contains(unpackers, program) || strings.Contains(program, eval.Hole) {
			return true
		}
	}
	return false
}

// mayName reports whether a path with holes could be, or lead through, something of that name.
func mayName(written, name string) bool {
	steps := strings.Split(strings.TrimRight(written, "/"), "/")
	last := steps[len(steps)-1]
	if first := strings.Index(last, eval.Hole); first >= 0 {
		suffix := last[strings.LastIndex(last, eval.Hole)+len(eval.Hole):]
		if strings.HasPrefix(name, last[:first]) && strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return slices.Contains(steps, name)
}

// writtenBy returns the paths that a module's resources and commands write.
func (c *checker) writtenBy(m *wiring.Module) []eval.Text {
	written, seen := c.written[m]
	if seen {
		return written
	}
	for _, resource := range m.ResourceBlocks {
		if resource.Mode == configs.Data && resource.Type != "archive_file" {
			continue
		}
		if argument := resource.Block.Attribute(outputArguments[resource.Type]); argument != nil {
			written = append(written, m.Scope().Text(&argument.Value))
		}
	}
	for _, p := range c.provisioners[m] {
		for _, command := range p.commands {
			for _, word := range outputs(command) {
				written = append(written, word.Text)
			}
		}
	}
	c.written[m] = written
	return written
}

// outputs returns the words that name what a command writes.
func outputs(command *shell.Command) []shell.Word {
	var named []shell.Word
	for _, redirect := range command.Redirects {
		if redirect.Direction == shell.Write || redirect.Direction == shell.Append {
			named = append(named, redirect.Word)
		}
	}
	if program, words := programOf(command); slices.Contains(copiers, program) {
		for _, word := range words[1:] {
			// An unknown argument of these is far more often an address or a key than the file in question.
			if path.Base(word.Value) != eval.Hole {
				named = append(named, word)
			}
		}
	}
	return named
}
