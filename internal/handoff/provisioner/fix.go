package provisioner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

const (
	modulePrefix = "${path.module}"
	// inventoryOption matches -i up to its value, in the text of a string.
	inventoryOption = `(?:^|\s)(?:-i|--inventory(?:-file)?)[ =]*(?:\\?["'])?`
)

var (
	beforeInterpolatedHost = regexp.MustCompile(inventoryOption + `\$\{\s*$`)
	indirectHost           = regexp.MustCompile(inventoryOption + `(\$\{\s*local\.[\w-]+\s*\}|%[sv])(?:[\s"'\\]|$)`)
	closingBrace           = regexp.MustCompile(`^\s*\}`)
)

// Comma returns the edit that makes a list of the address, if its place in the text is beyond doubt.
func (p *Provisioner) Comma(host BareHost) (text.Edit, bool) {
	pattern := indirectHost
	if host.reference == nil {
		pattern = regexp.MustCompile(inventoryOption + `(` + regexp.QuoteMeta(host.Spelt) + `)(?:[\s"'\\]|$)`)
	} else if !host.reference.Range.Generated() {
		const context = 32
		r, content := host.reference.Range, host.reference.Range.File.Bytes
		brace := closingBrace.Find(content[r.End:min(r.End+context, len(content))])
		if brace != nil && beforeInterpolatedHost.Match(content[max(r.Start-context, 0):r.Start]) {
			return text.Replace(r.File.Range(r.End, r.End+len(brace)).Tail(), ","), true
		}
		if !indirectHost.Match(p.Script.Value.Range.Bytes()) { // escapes in JSON shift the reference's place
			pattern = regexp.MustCompile(inventoryOption + `(\$\{[\w.\[\]-]+\})(?:[\s"'\\]|$)`)
		}
	}
	place, ok := onlyMatch(p.Script.Value.Range, pattern)
	return text.Replace(place.Tail(), ","), ok
}

// onlyMatch returns the first group of a pattern that matches exactly once.
func onlyMatch(in text.Range, pattern *regexp.Regexp) (text.Range, bool) {
	matches := pattern.FindAllSubmatchIndex(in.Bytes(), 2)
	if len(matches) != 1 {
		return in, false
	}
	return in.File.Range(in.Start+matches[0][2], in.Start+matches[0][3]), true
}

// Anchor returns the edit that starts a plain path at the module, if its argument spells it once as a word.
func (p *Provisioner) Anchor(f File) (text.Edit, bool) {
	prefix := modulePrefix + "/"
	if f.command != nil && p.WorkingDir != nil {
		up, ok := p.wayToModule()
		if prefix = up; !ok {
			return text.Edit{}, false
		}
	}
	name := strings.TrimPrefix(f.Path, "./")
	place, ok := onlyMatch(f.In.Range, regexp.MustCompile(`(?:[\s"'=@]|\\n)((?:\./)?`+regexp.QuoteMeta(name)+`)(?:[\s"'\\;&|)]|$)`))
	return text.Replace(place, prefix+name), ok
}

// wayToModule returns the relative path from a working_dir within the module up to the module, with a final slash.
func (p *Provisioner) wayToModule() (string, bool) {
	below := path.Clean(p.start.Path)
	if below == "." {
		return "", p.start.Anchor != nil
	}
	return strings.Repeat("../", strings.Count(below, "/")+1), p.start.Anchor != nil && !strings.HasPrefix(below, "..")
}

// Unanchor returns the edit that takes the second path.module off a path, if the command itself spells it.
func (p *Provisioner) Unanchor(f File) (text.Edit, bool) {
	anchor, script := f.Anchor.Range, p.Script.Value.Range
	up, ok := p.wayToModule()
	start := anchor.Start - len("${")
	if !ok || !script.Contains(anchor) || start < script.Start {
		return text.Edit{}, false
	}
	rest, spelt := script.File.Range(start, script.End).Text(), modulePrefix+"/"
	if within := spelt + path.Clean(p.start.Path) + "/"; strings.HasPrefix(rest, within) {
		spelt, up = within, ""
	}
	if up == "" && (f.Role == Program || f.Path == "") {
		up = "./"
	}
	return text.Replace(script.File.Range(start, start+len(spelt)), up), strings.HasPrefix(rest, spelt)
}

// CanMove reports whether the command would find all else as before if it ran in the module's directory:
// it is one playbook run, and the fault's files are the only relative paths that it can have.
func (x *Finder) CanMove(p *Provisioner, fault Fault) bool {
	if p.WorkingDir != nil || len(p.commands()) != 1 || len(p.commands()[0].Redirects) > 0 || p.Block.Attribute("environment") != nil ||
		strings.Contains(p.Script.Value.Range.Text(), "ANSIBLE_CONFIG") {
		return false
	}
	if program, _ := invocation(p.commands()[0]); program != playbookProgram {
		return false
	}
	mayBeRelative := func(f File) bool {
		if f.Role == operand && f.Anchor == nil && strings.Contains(f.Path, "=") {
			return strings.ContainsAny(f.Path, "/."+eval.Hole)
		}
		return !slices.Contains(fault.Files, f) && (f.Anchor != nil || f.fromRoot || !isRooted(f.Path))
	}
	return !slices.ContainsFunc(p.files, mayBeRelative) &&
		!slices.ContainsFunc(p.Module.Roots, func(root *wiring.Root) bool { return x.graph.Store.Has(root.RootModule.Dir, "ansible.cfg") })
}
