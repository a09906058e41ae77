package provisioner

import (
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A BareHost is an address that is given to ansible-playbook -i without a comma, and so is taken for a file name.
type BareHost struct {
	*Provisioner
	// Written is the address, or the names of the reference to it.
	Written string
	// End is the last character of the address in the source text. It is zero if that is in doubt.
	End text.Range
	// reference is nil for a literal.
	reference *syntax.Expr
}

// addressAttribute matches the attributes in which providers give a machine's address.
var addressAttribute = regexp.MustCompile(
	`^((\w+_)?(ip|ipv4|ipv6|ip_v4|ip_v6)(_address(es)?)?|address(es)?|(public|private)_dns|fqdn)$`)

// bareHosts returns the addresses that a provisioner gives to -i without a comma.
func (c *checker) bareHosts(p *Provisioner) []BareHost {
	var hosts []BareHost
	for _, command := range p.commands {
		program, words := programOf(command)
		if program != playbookProgram {
			continue
		}
		for _, input := range ansible.Inputs(words[1:]) {
			host, ok := p.bareHost(input.Word.Text)
			if ok && input.Role == ansible.Hosts && !c.namesFile(p, host) {
				host.Provisioner, host.End = p, p.endOf(host)
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

func (p *Provisioner) bareHost(word eval.Text) (BareHost, bool) {
	if _, err := netip.ParseAddr(word.Value); err == nil && word.Known() {
		return BareHost{Written: word.Value}, true
	}
	if word.Value != eval.Hole || len(word.Holes) != 1 || word.Holes[0] == nil {
		return BareHost{}, false
	}
	reference := eval.Inner(word.Holes[0])
	attribute := reference
	if function, arguments := eval.Call(reference); function == "element" || function == "one" {
		attribute = arguments[0]
	}
	steps := slices.DeleteFunc(eval.Steps(attribute), func(step string) bool { return step == "" })
	if len(steps) < 2 || !namesResource(steps) && (steps[0] != "each" || !p.repeatsOverResource()) {
		return BareHost{}, false
	}
	// Tags and outputs have whatever names people give them.
	userNamed := slices.Contains(steps, "tags") || slices.Contains(steps, "terraform_remote_state")
	host := BareHost{Written: strings.Join(steps, "."), reference: reference}
	return host, !userNamed && addressAttribute.MatchString(steps[len(steps)-1])
}

func namesResource(steps []string) bool {
	return len(steps) >= 2 && (steps[0] == "self" || steps[0] == "data" || strings.Contains(steps[0], "_"))
}

// repeatsOverResource reports whether each.value is an instance of a managed resource.
func (p *Provisioner) repeatsOverResource() bool {
	over := p.Resource.Block.Attribute("for_each")
	if over == nil {
		return false
	}
	steps := eval.Steps(&over.Value)
	return len(steps) == 2 && namesResource(steps)
}

// namesFile reports whether an inventory file is named after the address, as some people do.
func (c *checker) namesFile(p *Provisioner, host BareHost) bool {
	dirs := []string{p.Module.Dir, p.Dir.from(p.Module.Dir, "")}
	for _, root := range p.Module.Roots {
		dirs = append(dirs, root.RootModule.Dir)
	}
	hasFile := func(dir string) bool { return c.exists(filepath.Join(dir, host.Written)) }
	if host.reference == nil && slices.ContainsFunc(dirs, hasFile) {
		return true
	}
	return slices.ContainsFunc(c.writtenBy(p.Module), func(written eval.Text) bool {
		name := eval.Text{Value: path.Base(written.Value)}
		if name.Value == eval.Hole && len(written.Holes) > 0 {
			name.Holes = written.Holes[len(written.Holes)-1:]
		}
		_, isAddress := p.bareHost(name)
		return isAddress
	})
}

// In the source text of a string, inventoryOption matches -i up to its value, and valueEnd what follows that.
const (
	inventoryOption = `(?:^|\s)(?:-i|--inventory(?:-file)?)[ =]*(?:\\?["'])?`
	valueEnd        = `(?:[\s"'\\]|$)`
)

var (
	beforeInterpolatedHost = regexp.MustCompile(inventoryOption + `\$\{\s*$`)
	interpolatedHost       = regexp.MustCompile(inventoryOption + `(\$\{[\w.\[\]-]+\})` + valueEnd)
	indirectHost           = regexp.MustCompile(inventoryOption + `(\$\{\s*local\.[\w-]+\s*\}|%[sv])` + valueEnd)
	closingBrace           = regexp.MustCompile(`^\s*\}`)
)

// endOf returns the character after which the comma belongs, or the zero range if that is in doubt.
func (p *Provisioner) endOf(host BareHost) text.Range {
	command, pattern := p.Command.Value.Range, indirectHost
	if host.reference == nil {
		pattern = regexp.MustCompile(inventoryOption + `(` + regexp.QuoteMeta(host.Written) + `)` + valueEnd)
	} else if r := host.reference.Range; !r.Generated() {
		const context = 32
		brace := closingBrace.Find(r.File.Bytes[r.End:min(r.End+context, len(r.File.Bytes))])
		if brace != nil && beforeInterpolatedHost.Match(r.File.Bytes[max(r.Start-context, 0):r.Start]) {
			return r.File.Range(r.End+len(brace)-1, r.End+len(brace))
		}
		if !indirectHost.Match(command.Bytes()) {
			pattern = interpolatedHost // escapes in JSON shift the reference's offsets
		}
	}
	if match, found := command.OnlyMatch(pattern); found {
		return match.File.Range(match.End-1, match.End)
	}
	return text.Range{}
}
