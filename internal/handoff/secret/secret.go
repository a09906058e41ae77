// Package secret finds the credentials that are typed into provider blocks. It hands out their places, never their values.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Credential is a literal that a provider block takes for a secret argument.
type Credential struct {
	Argument *Argument
	// Setting is the argument's name in the block, and Literal the value, which may be written elsewhere.
	Setting, Literal text.Range
	// Direct is set when the literal stands in the block itself.
	Direct bool
	// Doubtful is set when it may guard nothing: the block is for an emulator or for another provider of that name,
	// or a generator put the value there.
	Doubtful bool
}

// In returns the credentials of a provider block whose references are those of the module.
func In(m *wiring.Module, block *syntax.Block) []Credential {
	provider := m.ResolveLocalName(block.Label(0)).Provider
	var found []Credential
	for _, argument := range arguments()[cmp.Or(provider.Type, block.Label(0))] {
		for _, setting := range settings(&block.Body, strings.Split(argument.Name, ".")) {
			for _, l := range literals(m, &setting.Value, setting.within) {
				if isCredential(l.value, argument) {
					found = append(found, Credential{
						Argument: argument, Setting: setting.NameRange, Literal: l.place, Direct: block.Braces.Contains(l.place),
						Doubtful: !slices.Contains(argument.sources, sourceOf(provider)) || !l.typed() || isStandIn(m, block, l.value),
					})
				}
			}
		}
	}
	return found
}

// sourceOf takes a name that lacks its source for the provider that people mean by it.
func sourceOf(provider addrs.Provider) string {
	if catalog.Missing(provider) {
		if meant := catalog.Candidates(provider.Type); len(meant) == 1 {
			return meant[0]
		}
	}
	return catalog.Current(provider)
}

// A setting is an argument, and the keys that lead to the credential within its value.
type setting struct {
	*syntax.Attribute
	within []string
}

// settings looks both for blocks and for objects: some providers have changed from one to the other.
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

var localEndpoint = regexp.MustCompile(`(?i)(^|"|//)(([\w.-]+\.)?localhost\b|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)|//[\w.-]*localstack`)

// isStandIn reports whether the rest of the block shows that a value opens no real account.
func isStandIn(m *wiring.Module, block *syntax.Block, value string) bool {
	const shortestCloudKey = 20
	for argument := range block.AllAttributes() {
		switch {
		case argument.Name == "skip_credentials_validation":
			if skips, known := m.Scope().Bool(&argument.Value); (skips || !known) && (len(value) < shortestCloudKey || hasPlaceholderID(m, block)) {
				return true
			}
		case strings.Contains(argument.Name, "proxy"):
		case localEndpoint.Match(argument.Value.Range.Bytes()):
			return true
		case slices.ContainsFunc(literals(m, &argument.Value, nil), func(l literal) bool { return localEndpoint.MatchString(l.value) }):
			return true
		}
	}
	return false
}

func hasPlaceholderID(m *wiring.Module, block *syntax.Block) bool {
	id := block.Attribute("access_key")
	return id != nil && slices.ContainsFunc(literals(m, &id.Value, nil), func(l literal) bool { return isPlaceholder(l.value) })
}
