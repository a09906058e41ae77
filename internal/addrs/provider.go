// Package addrs names things: the two engines, providers, provider configurations and version constraints.
package addrs

import (
	"errors"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

const (
	// HashiCorp is the namespace of a provider that has no source.
	HashiCorp = "hashicorp"
	// LegacyNamespace is what state from before Terraform 0.13 has instead of a namespace.
	LegacyNamespace = "-"
)

// A Provider is the identity of a provider across a module tree. The zero Provider is unknown.
type Provider struct {
	Host, Namespace, Type string
}

// BuiltIn is the provider inside the engine.
var BuiltIn = Provider{Host: "terraform.io", Namespace: "builtin", Type: "terraform"}

// DefaultProvider returns hashicorp/NAME in the engine's registry.
func DefaultProvider(name string, e Engine) Provider {
	return Provider{Host: e.Host(), Namespace: HashiCorp, Type: strings.ToLower(name)}
}

// ImpliedProvider returns what a local name means when nothing gives it a source.
func ImpliedProvider(name string, e Engine) Provider {
	if name == BuiltIn.Type {
		return BuiltIn
	}
	return DefaultProvider(name, e)
}

// ParseProvider reads a source as the engine does. The error says which part is wrong.
func ParseProvider(source string, e Engine) (Provider, error) {
	parts := strings.Split(source, "/")
	if len(parts) == 2 && parts[0] == LegacyNamespace && ValidProviderPart(parts[1]) {
		return Provider{Host: e.Host(), Namespace: LegacyNamespace, Type: strings.ToLower(parts[1])}, nil
	}
	if err := checkParts(parts); err != nil {
		return Provider{}, err
	}
	if len(parts) == 2 && isPlain(parts[0]) && isPlain(parts[1]) {
		return Provider{Host: e.Host(), Namespace: parts[0], Type: parts[1]}, nil
	}
	parsed, err := tfaddr.ParseProviderSource(source)
	if err != nil {
		return Provider{}, errors.New("its host is not the name of a provider registry")
	}
	p := Provider{Host: parsed.Hostname.ForDisplay(), Namespace: parsed.Namespace, Type: parsed.Type}
	if len(parts) < 3 {
		p.Host = e.Host()
	}
	if len(parts) < 2 {
		p.Namespace = HashiCorp
	}
	return p, nil
}

func checkParts(parts []string) error {
	const allowed = " may have only letters, digits and single dashes between them"
	last := len(parts) - 1
	switch {
	case len(parts) > 3 || parts[0] == "" || parts[last] == "" || parts[len(parts)/2] == "":
		return errors.New(`it must have the form "NAMESPACE/TYPE" or "HOST/NAMESPACE/TYPE"`)
	case !ValidProviderPart(parts[last]):
		return errors.New("its type" + allowed)
	case last > 0 && strings.HasPrefix(strings.ToLower(parts[last]), "terraform-"):
		return errors.New(`its type must not start with "terraform-"`)
	case last == 0 || parts[last-1] == LegacyNamespace:
	case !ValidProviderPart(strings.ReplaceAll(parts[last-1], "_", "x")):
		// Terraform 1.16 allows underscores in a namespace.
		return errors.New("its namespace" + allowed)
	}
	return nil
}

// ValidProviderPart reports whether a word can be a provider's type, in any letter case.
func ValidProviderPart(word string) bool {
	_, ok := normalPart(word)
	return ok
}

// ValidLocalName reports whether a word can be a provider's local name.
func ValidLocalName(word string) bool {
	normal, ok := normalPart(word)
	return ok && normal == word
}

// isPlain reports whether a word is of the usual kind, which needs no IDNA normalisation.
func isPlain(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

func normalPart(word string) (string, bool) {
	if isPlain(word) {
		return word, true
	}
	normal, err := tfaddr.ParseProviderPart(word)
	return normal, err == nil
}

// Known reports whether the address is not the zero one.
func (p Provider) Known() bool { return p != Provider{} }

// IsBuiltIn reports whether the address lies in the engine's own namespace.
func (p Provider) IsBuiltIn() bool { return p.Host == BuiltIn.Host && p.Namespace == BuiltIn.Namespace }

// IsPublic reports whether the host is the registry of either engine.
func (p Provider) IsPublic() bool {
	return p.Host == Terraform.Host() || p.Host == OpenTofu.Host()
}

// IsDefault reports whether the address is hashicorp/NAME in the engine's registry.
func (p Provider) IsDefault(e Engine) bool {
	return p.Host == e.Host() && p.Namespace == HashiCorp
}

// Short returns "namespace/type".
func (p Provider) Short() string { return p.Namespace + "/" + p.Type }

// Source returns the address as a person writes it for the engine.
func (p Provider) Source(e Engine) string {
	if p.Host == e.Host() {
		return p.Short()
	}
	return p.String()
}

func (p Provider) String() string { return p.Host + "/" + p.Short() }

// A LocalProviderConfig names a configuration inside one module: "aws" or "aws.west".
type LocalProviderConfig struct {
	Name, Alias string
}

func (l LocalProviderConfig) String() string {
	if l.Alias == "" {
		return l.Name
	}
	return l.Name + "." + l.Alias
}

// A ProviderConfigKey is a configuration as the engine sees it, whatever its local name. The default one has no alias.
type ProviderConfigKey struct {
	Provider Provider
	Alias    string
}
