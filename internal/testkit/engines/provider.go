package engines

import (
	"context"
	"fmt"
	"maps"
	"sync"

	p "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// stub is a provider that finds no fault with anything that fits its schema. It cannot plan or apply.
type stub struct {
	p.ProviderServer
	p.ActionServer
	schema *p.GetProviderSchemaResponse

	mu       sync.Mutex
	settings []string // of each configuration that it has validated, unless that has none
}

func (s *stub) GetProviderSchema(context.Context, *p.GetProviderSchemaRequest) (*p.GetProviderSchemaResponse, error) {
	return s.schema, nil
}

func (s *stub) GetFunctions(context.Context, *p.GetFunctionsRequest) (*p.GetFunctionsResponse, error) {
	return &p.GetFunctionsResponse{Functions: s.schema.Functions}, nil
}

func (*stub) CallFunction(context.Context, *p.CallFunctionRequest) (*p.CallFunctionResponse, error) {
	result, err := p.NewDynamicValue(tftypes.DynamicPseudoType, tftypes.NewValue(tftypes.String, "stub"))
	return &p.CallFunctionResponse{Result: &result}, err
}

func (*stub) GetResourceIdentitySchemas(context.Context, *p.GetResourceIdentitySchemasRequest) (*p.GetResourceIdentitySchemasResponse, error) {
	return &p.GetResourceIdentitySchemasResponse{}, nil
}

func (s *stub) ValidateProviderConfig(_ context.Context, r *p.ValidateProviderConfigRequest) (*p.ValidateProviderConfigResponse, error) {
	if settings := s.describe(r.Config); settings != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.settings = append(s.settings, settings)
	}
	return &p.ValidateProviderConfigResponse{PreparedConfig: r.Config}, nil
}

// describe returns the arguments that a configuration sets, or "" for none. The engines encode a nested block
// of untyped arguments in a way that the plugin library cannot read, so a configuration with one stays encoded.
func (s *stub) describe(config *p.DynamicValue) string {
	var arguments map[string]tftypes.Value
	value, err := config.Unmarshal(s.schema.Provider.ValueType())
	if err != nil || value.As(&arguments) != nil {
		return fmt.Sprintf("%q", config.MsgPack)
	}
	maps.DeleteFunc(arguments, func(_ string, v tftypes.Value) bool { return v.IsNull() })
	if len(arguments) == 0 {
		return ""
	}
	return fmt.Sprint(arguments)
}

func (*stub) ConfigureProvider(context.Context, *p.ConfigureProviderRequest) (*p.ConfigureProviderResponse, error) {
	return &p.ConfigureProviderResponse{}, nil
}

func (*stub) ValidateResourceConfig(context.Context, *p.ValidateResourceConfigRequest) (*p.ValidateResourceConfigResponse, error) {
	return &p.ValidateResourceConfigResponse{}, nil
}

func (*stub) ValidateDataResourceConfig(context.Context, *p.ValidateDataResourceConfigRequest) (*p.ValidateDataResourceConfigResponse, error) {
	return &p.ValidateDataResourceConfigResponse{}, nil
}

func (*stub) ValidateEphemeralResourceConfig(context.Context, *p.ValidateEphemeralResourceConfigRequest) (*p.ValidateEphemeralResourceConfigResponse, error) {
	return &p.ValidateEphemeralResourceConfigResponse{}, nil
}

func (*stub) ValidateActionConfig(context.Context, *p.ValidateActionConfigRequest) (*p.ValidateActionConfigResponse, error) {
	return &p.ValidateActionConfigResponse{}, nil
}

func (*stub) StopProvider(context.Context, *p.StopProviderRequest) (*p.StopProviderResponse, error) {
	return &p.StopProviderResponse{}, nil
}
