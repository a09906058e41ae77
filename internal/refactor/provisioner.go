package refactor

import (
	"path"
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/provisioner"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
)

// StartPathsAtModule makes each path of a fault lead to the file beside the module.
// It is abandoned unless each is written exactly once, as a whole word.
func (p *Plan) StartPathsAtModule(fault provisioner.Fault) *rewrite.Plan {
	for _, f := range fault.Files {
		prefix, ok := modulePrefix, true
		if fault.WorkingDir != nil && f.Role != provisioner.Directory {
			prefix, ok = pathUpToModule(fault.Dir)
		}
		name := strings.TrimPrefix(f.Path, "./")
		word := regexp.MustCompile(`(?:[\s"'=@]|\\n)((?:\./)?` + regexp.QuoteMeta(name) + `)(?:[\s"'\\;&|)]|$)`)
		written, found := f.In.Range.OnlyMatch(word)
		if !ok || !found {
			return p.Abandon()
		}
		p.Add(text.Replace(written, prefix+name))
	}
	return &p.Plan
}

// DropSecondPathModule rewrites each path of a fault so that it is relative to working_dir.
// It is abandoned unless path.module is written in the command itself.
func (p *Plan) DropSecondPathModule(fault provisioner.Fault) *rewrite.Plan {
	command := fault.Command.Value.Range
	for _, f := range fault.Files {
		up, ok := pathUpToModule(fault.Dir)
		start := f.PathModule.Range.Start - len("${")
		if !ok || !command.Contains(f.PathModule.Range) || start < command.Start {
			return p.Abandon()
		}
		rest, prefix := command.File.Range(start, command.End).Text(), modulePrefix
		if workingDir := prefix + path.Clean(fault.Dir.Path) + "/"; strings.HasPrefix(rest, workingDir) {
			prefix, up = workingDir, ""
		} else if !strings.HasPrefix(rest, prefix) {
			return p.Abandon()
		}
		if up == "" && (f.Role == provisioner.Program || f.Path == "") {
			up = "./"
		}
		p.Add(text.Replace(command.File.Range(start, start+len(prefix)), up))
	}
	return &p.Plan
}

const modulePrefix = "${path.module}/"

// pathUpToModule returns the way from a working_dir inside the module up to the module, such as "../".
func pathUpToModule(dir provisioner.File) (up string, inside bool) {
	below := path.Clean(dir.Path)
	if below != "." {
		up = strings.Repeat("../", strings.Count(below, "/")+1)
	}
	return up, dir.PathModule != nil && !strings.HasPrefix(below, "..")
}
