package provisioner

import (
	"bytes"
	"maps"
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A BareHost is an address that ansible-playbook gets as its inventory, and takes for a file for want of a comma.
type BareHost struct {
	// Spelt is the address, or the names of the reference to it.
	Spelt string
	// reference is nil for a literal.
	reference *syntax.Expr
}

// addressAttribute matches the attributes in which providers give a machine's address.
var addressAttribute = regexp.MustCompile(`^((\w+_)?(ip|ipv4|ipv6|ip_v4|ip_v6)(_address(es)?)?|address(es)?|(public|private)_dns|fqdn)$`)

// BareHosts returns the addresses that a provisioner gives to -i without a comma.
func (x *Finder) BareHosts(p *Provisioner) []BareHost {
	if p.Script == nil || !p.mayRunPlaybook() {
		return nil
	}
	var hosts []BareHost
	for _, command := range p.commands() {
		program, words := invocation(command)
		if program != playbookProgram {
			continue
		}
		for _, input := range ansible.Inputs(words[1:]) {
			if host, ok := p.bareHost(input.Word.Text); ok && input.Role == ansible.Hosts && !x.namesFile(p, host) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// mayRunPlaybook spares most commands their evaluation: the program must be named in the command or a local.
func (p *Provisioner) mayRunPlaybook() bool {
	names := func(a *syntax.Attribute) bool { return bytes.Contains(a.Value.Range.Bytes(), []byte(playbookProgram)) }
	if !bytes.Contains(p.Script.Value.Range.Bytes(), []byte("local.")) {
		return names(p.Script)
	}
	return names(p.Script) || slices.ContainsFunc(slices.Collect(maps.Values(p.Module.Locals)), names)
}

func (p *Provisioner) bareHost(word eval.Text) (BareHost, bool) {
	if _, err := netip.ParseAddr(word.Value); err == nil && word.Known() {
		return BareHost{Spelt: word.Value}, true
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
	isOwn := slices.ContainsFunc(steps, func(step string) bool { return step == "tags" || step == "terraform_remote_state" })
	return BareHost{strings.Join(steps, "."), reference}, !isOwn && addressAttribute.MatchString(steps[len(steps)-1])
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
func (x *Finder) namesFile(p *Provisioner, host BareHost) bool {
	dirs := []string{p.Module.Dir, p.start.from(p.Module.Dir, "")}
	for _, root := range p.Module.Roots {
		dirs = append(dirs, root.RootModule.Dir)
	}
	if host.reference == nil && slices.ContainsFunc(dirs, func(dir string) bool { return x.exists(filepath.Join(dir, host.Spelt)) }) {
		return true
	}
	return slices.ContainsFunc(x.writtenBy(p.Module), func(written eval.Text) bool {
		name := eval.Text{Value: path.Base(written.Value)}
		if name.Value == eval.Hole && len(written.Holes) > 0 {
			name.Holes = written.Holes[len(written.Holes)-1:]
		}
		_, isAddress := p.bareHost(name)
		return isAddress
	})
}
