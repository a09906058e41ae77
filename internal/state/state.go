// Package state reads which provider configuration each resource of a state was last applied with.
// It keeps addresses only: attribute values are dropped before the JSON is decoded.
package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfwire/tfwire/internal/addrs"
)

// MaxSize is the largest state that is read, in bytes.
const MaxSize = 1 << 30

// A State is what tfwire keeps of one.
type State struct {
	// Resources has one element for each resource, module instance and provider configuration that has an instance.
	Resources []Resource
}

// A Resource is instances of a resource that share a provider configuration.
type Resource struct {
	// Address has the keys of module instances, but none of the resource.
	Address addrs.Address
	Managed bool
	Keys    []addrs.InstanceKey
	// Config is the same pointer for the same address.
	Config *ProviderConfig
}

const pull = `give tfwire the output of "terraform state pull" or "tofu state pull"`

// Why a state cannot be read. Each is the cause and the remedy.
var (
	ErrEmpty     = errors.New(`it is empty; check that "state pull" succeeded, and that the workspace has been applied`)
	ErrTruncated = errors.New("it ends in the middle, so it was cut off; pull the state again")
	ErrNotJSON   = errors.New("it is not JSON; " + pull + ", with nothing printed before or after it")
	ErrEncrypted = errors.New(`it is encrypted; pipe "tofu state pull", which decrypts it, into "tfwire check --state -"`)
	ErrShown     = errors.New(`it comes from "show -json", which leaves out the aliases; ` + pull)
	ErrBackend   = errors.New("it has the settings of a backend, and no resources; " + pull)
	ErrNoState   = errors.New("it is JSON, but not a state; " + pull)
	ErrTooLarge  = fmt.Errorf("it is larger than tfwire's limit of %d GiB; compare with a base instead", MaxSize>>30)
)

// Read reads a state in UTF-8, or in UTF-16 as PowerShell saves it. An error never quotes the state.
func Read(input io.Reader) (*State, error) {
	text := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	r := reader{Decoder: json.NewDecoder(&outline{input: text}), configs: map[string]*ProviderConfig{}}
	r.UseNumber()
	if !r.More() {
		if _, err := r.Token(); errors.Is(err, io.EOF) {
			return nil, ErrEmpty
		}
	}
	if err := r.document(); err != nil {
		return nil, explain(err)
	}
	if _, err := r.Token(); !errors.Is(err, io.EOF) {
		return nil, ErrNotJSON
	}
	return &r.state, nil
}

func explain(err error) error {
	var notJSON *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return ErrTruncated
	case errors.As(err, &notJSON):
		return ErrNotJSON
	case errors.As(err, &wrongType):
		return ErrNoState
	}
	return err
}

type reader struct {
	*json.Decoder
	state State
	// configs has each provider address that is parsed already.
	configs map[string]*ProviderConfig
}

func (r *reader) document() error {
	var version int
	has := map[string]bool{}
	err := r.object(func(key string) error {
		switch key {
		case "version":
			return r.Decode(&version)
		case "resources":
			return r.array(r.resource)
		case "encrypted_data", "format_version", "backend":
			has[key] = true
		}
		return r.skip()
	})
	switch {
	case err != nil:
		return err
	case has["encrypted_data"]:
		return ErrEncrypted
	case has["format_version"]:
		return ErrShown
	case has["backend"]:
		return ErrBackend
	case version == 0:
		return ErrNoState
	case version != 4:
		return fmt.Errorf("it has format version %d, and tfwire reads only 4, as written since Terraform 0.12; %s", version, pull)
	}
	return nil
}

func (r *reader) resource() error {
	var module, mode, resourceType, name, provider string
	fields := map[string]*string{"module": &module, "mode": &mode, "type": &resourceType, "name": &name, "provider": &provider}
	// OpenTofu puts the provider on each instance if it has a key.
	var providers []string
	keys := map[string][]addrs.InstanceKey{}
	readInstance := func() error {
		var instance struct {
			Key      any    `json:"index_key"`
			Provider string `json:"provider"`
		}
		err := r.Decode(&instance)
		if keys[instance.Provider] == nil {
			providers = append(providers, instance.Provider)
		}
		keys[instance.Provider] = append(keys[instance.Provider], keyOf(instance.Key))
		return err
	}
	err := r.object(func(key string) error {
		if field := fields[key]; field != nil {
			return r.Decode(field)
		} else if key == "instances" {
			return r.array(readInstance)
		}
		return r.skip()
	})
	if err != nil {
		return err
	}
	for _, own := range providers {
		address, addressOK := parseAddress(module, resourceType, name)
		config := r.config(cmp.Or(own, provider))
		if !addressOK || config == nil {
			return errors.New("it has a resource whose address or provider cannot be read; " + pull)
		}
		r.state.Resources = append(r.state.Resources, Resource{slices.Clone(address), mode == "managed", keys[own], config})
	}
	return nil
}

// config returns nil for an address that cannot be read.
func (r *reader) config(written string) *ProviderConfig {
	if r.configs[written] == nil {
		if config, ok := parseProviderConfig(written); ok {
			r.configs[written] = &config
		}
	}
	return r.configs[written]
}

func (r *reader) skip() error { return r.Decode(new(json.RawMessage)) }

// object calls member when the decoder stands before the value of each key.
func (r *reader) object(member func(key string) error) error {
	return r.each('{', func() error {
		token, err := r.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return member(key)
	})
}

func (r *reader) array(element func() error) error { return r.each('[', element) }

func (r *reader) each(opening json.Delim, next func() error) error {
	token, err := r.Token()
	switch {
	case err != nil || token == nil:
		return err
	case token != opening:
		return ErrNoState
	}
	for r.More() {
		if err := next(); err != nil {
			return err
		}
	}
	_, err = r.Token()
	return err
}
