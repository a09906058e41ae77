// Package secret finds the credentials that are typed into provider blocks. It never returns their values.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Credential is a literal that a provider block takes for a secret argument.
type Credential struct {
	Argument *Argument
	// Name is the argument's name in the block, and Literal the value, which may be written elsewhere.
	Name, Literal text.Range
	// InBlock is set when the literal is in the block itself.
	InBlock bool
}

// A Leak is a provider block with credentials that seem to be real.
type Leak struct {
	ProviderConfig *configs.ProviderConfig
	Credentials    []Credential
	// Arguments lists the arguments of the credentials, each once.
	Arguments []*Argument
}

// In returns every literal that may be a credential of a module's provider blocks, those of its tests included,
// and the blocks outside tests that surely have one. A literal that several blocks take counts for the first.
func In(m *wiring.Module) (all []text.Range, leaks []Leak) {
	counted := map[text.Range]bool{}
	for _, c := range m.AllProviderBlocks() {
		leak := Leak{ProviderConfig: c.ProviderConfig}
		provider := m.ResolveLocalName(c.Block.Label(0)).Provider
		for _, argument := range arguments()[cmp.Or(provider.Type, c.Block.Label(0))] {
			for _, setting := range settings(&c.Block.Body, strings.Split(argument.Name, ".")) {
				for _, l := range literals(m, &setting.Value, setting.within) {
					if !isCredential(l.value, argument) {
						continue
					}
					all = append(all, l.at)
					isReal := argument.belongsTo(provider) && l.typed() && !isForEmulator(m, c.Block, l.value)
					if isReal && c.Test == nil && !counted[l.at] {
						counted[l.at] = true
						leak.add(Credential{argument, setting.NameRange, l.at, c.Block.Braces.Contains(l.at)})
					}
				}
			}
		}
		all = append(all, suspectsIn(m, c.Block)...)
		if len(leak.Credentials) > 0 {
			leaks = append(leaks, leak)
		}
	}
	return all, leaks
}

func (l *Leak) add(c Credential) {
	l.Credentials = append(l.Credentials, c)
	if !slices.ContainsFunc(l.Arguments, func(a *Argument) bool { return a.Name == c.Argument.Name }) {
		l.Arguments = append(l.Arguments, c.Argument)
	}
}

// A setting is an argument as a block has it, and the keys that lead to the credential within its value.
type setting struct {
	*syntax.Attribute
	within []string
}

// settings finds an argument by its path, through nested blocks or an object: providers have changed between the two.
func settings(body *syntax.Body, names []string) []setting {
	var found []setting
	argument := body.Attribute(names[0])
	if argument != nil && (len(names) == 1 || !argument.Value.IsJSON() || len(body.Nested(names[0])) == 0) {
		return []setting{{argument, names[1:]}}
	}
	if len(names) > 1 {
		for _, block := range body.Nested(names[0]) {
			found = append(found, settings(&block.Body, names[1:])...)
		}
	}
	return found
}

var localEndpoint = regexp.MustCompile(`(?i)(^|"|//)(([\w.-]+\.)?localhost\b|127(\.\d+){3}|0\.0\.0\.0|` +
	`\[::1\]|host\.docker\.internal)|//[\w.-]*localstack`)

// isForEmulator reports whether the rest of the block shows that a value opens no real account.
func isForEmulator(m *wiring.Module, block *syntax.Block, value string) bool {
	const shortestCloudKey = 20
	for argument := range block.AllAttributes() {
		switch {
		case argument.Name == "skip_credentials_validation":
			skips, known := m.Scope().Bool(&argument.Value)
			isFake := len(value) < shortestCloudKey || anyLiteral(m, block.Attribute("access_key"), isPlaceholder)
			if (skips || !known) && isFake {
				return true
			}
		case strings.Contains(argument.Name, "proxy"):
		case localEndpoint.Match(argument.Value.Range.Bytes()), anyLiteral(m, argument, localEndpoint.MatchString):
			return true
		}
	}
	return false
}

// anyLiteral reports whether an argument, which may be nil, may evaluate to a literal that passes the test.
func anyLiteral(m *wiring.Module, argument *syntax.Attribute, test func(string) bool) bool {
	return argument != nil &&
		slices.ContainsFunc(literals(m, &argument.Value, nil), func(l literal) bool { return test(l.value) })
}
