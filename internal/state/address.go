package state

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A ProviderConfig is the address of a provider configuration in a state.
type ProviderConfig struct {
	// Module leads to the module that has the provider block. Its steps have no keys.
	Module addrs.Address
	// The provider has the legacy namespace if Terraform before 0.13 wrote it.
	addrs.ProviderConfigKey
	// Key is set for an instance of a provider block with for_each.
	Key addrs.InstanceKey
}

func keyOf(decoded any) addrs.InstanceKey {
	switch key := decoded.(type) {
	case string:
		return addrs.InstanceKey(strconv.Quote(key))
	case json.Number:
		return addrs.InstanceKey(key)
	}
	return ""
}

var identifier = regexp.MustCompile(`^[\pL\pN\pM_-]+$`)

func parseAddress(module, resourceType, name string) (addrs.Address, bool) {
	address, ok := parseModule(module)
	ok = ok && resourceType != addrs.ModuleStep && identifier.MatchString(resourceType) && identifier.MatchString(name)
	return append(address, addrs.Step{Type: resourceType, Name: name}), ok
}

func parseModule(module string) (addrs.Address, bool) {
	if module == "" {
		return nil, true
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(module), "", hcl.InitialPos)
	address, ok := addrs.ReadAddress(traversal)
	return address, ok && !diags.HasErrors() && address[len(address)-1].Type == addrs.ModuleStep
}

// providerConfig matches module.m.provider["host/namespace/type"].alias["key"], and the older provider.type.alias.
var providerConfig = regexp.MustCompile(
	`^((?:module\.[^.]+\.)*)provider(?:\["([\w.:-]+)/([\pL\pN_-]+)/([\pL\pN_-]+)"\]|\.([\w-]+))(?:\.([\pL\pN\pM_-]+))?(\[".*"\])?$`)

func parseProviderConfig(written string) (config ProviderConfig, ok bool) {
	parts := providerConfig.FindStringSubmatch(written)
	if parts == nil {
		return config, false
	}
	config.Provider, config.Alias = addrs.Provider{Host: parts[2], Namespace: parts[3], Type: parts[4]}, parts[6]
	if legacy := parts[5]; legacy == addrs.BuiltIn.Type {
		config.Provider = addrs.BuiltIn
	} else if legacy != "" {
		config.Provider = addrs.Provider{Host: addrs.Terraform.Host(), Namespace: addrs.LegacyNamespace, Type: legacy}
	}
	keyed, keyOK := parseModule("module.m" + parts[7])
	if keyOK {
		config.Key = keyed[0].Key
	}
	config.Module, ok = parseModule(strings.TrimSuffix(parts[1], "."))
	return config, ok && keyOK
}
