package engines

import (
	"cmp"
	"context"
	"fmt"

	p "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/grpc/peer"
)

const (
	// PlaceSource is the source of a provider whose objects live in a zone, as a cloud's do in an account.
	// Its optional settings are zone and label. The resource and the data source place_thing have a name.
	PlaceSource = "vendor/place"
	// AmbientZone is the zone of a configuration that sets none. A real provider would take it from the environment.
	AmbientZone = "ambient"
)

var (
	placeSettings = &p.Schema{Block: &p.SchemaBlock{Attributes: []*p.SchemaAttribute{
		{Name: "zone", Type: tftypes.String, Optional: true},
		{Name: "label", Type: tftypes.String, Optional: true},
	}}}
	placeThing = &p.Schema{Block: &p.SchemaBlock{Attributes: []*p.SchemaAttribute{
		{Name: "name", Type: tftypes.String, Required: true},
		{Name: "id", Type: tftypes.String, Computed: true}, // the zone in which it was created, a slash and a number
	}}}
)

// place is the provider of PlaceSource. It finds every object in every zone, and notes where it was asked to look.
// In any zone but the object's own, a real provider would find nothing or another object.
type place struct {
	*stub

	// An engine opens one connection for each configuration, so the connection's address stands for it.
	zones   map[string]string // by connection
	readIn  map[string]string // by id
	created int
}

func newPlace() *place {
	things := map[string]*p.Schema{"place_thing": placeThing}
	schema := &p.GetProviderSchemaResponse{Provider: placeSettings, ResourceSchemas: things, DataSourceSchemas: things}
	return &place{stub: &stub{schema: schema}, zones: map[string]string{}, readIn: map[string]string{}}
}

func connection(ctx context.Context) string {
	client, _ := peer.FromContext(ctx)
	return client.Addr.String()
}

// attribute returns a string of an object, or "" if it is null or unknown.
func attribute(schema *p.Schema, object *p.DynamicValue, name string) (text string) {
	var attributes map[string]tftypes.Value
	value, err := object.Unmarshal(schema.ValueType())
	if err != nil || value.As(&attributes) != nil || len(attributes) == 0 || attributes[name].As(&text) != nil {
		return ""
	}
	return text
}

func thing(name string, id any) (*p.DynamicValue, error) {
	object, err := p.NewDynamicValue(placeThing.ValueType(), tftypes.NewValue(placeThing.ValueType(), map[string]tftypes.Value{
		"name": tftypes.NewValue(tftypes.String, name),
		"id":   tftypes.NewValue(tftypes.String, id),
	}))
	return &object, err
}

func (s *place) ConfigureProvider(ctx context.Context, r *p.ConfigureProviderRequest) (*p.ConfigureProviderResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.zones[connection(ctx)] = cmp.Or(attribute(placeSettings, r.Config, "zone"), AmbientZone)
	return &p.ConfigureProviderResponse{}, nil
}

func (*place) UpgradeResourceState(_ context.Context, r *p.UpgradeResourceStateRequest) (*p.UpgradeResourceStateResponse, error) {
	return &p.UpgradeResourceStateResponse{UpgradedState: &p.DynamicValue{JSON: r.RawState.JSON}}, nil
}

func (s *place) ReadResource(ctx context.Context, r *p.ReadResourceRequest) (*p.ReadResourceResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readIn[attribute(placeThing, r.CurrentState, "id")] = s.zones[connection(ctx)]
	return &p.ReadResourceResponse{NewState: r.CurrentState}, nil
}

func (*place) ReadDataSource(_ context.Context, r *p.ReadDataSourceRequest) (*p.ReadDataSourceResponse, error) {
	return &p.ReadDataSourceResponse{State: r.Config}, nil
}

func (*place) PlanResourceChange(_ context.Context, r *p.PlanResourceChangeRequest) (*p.PlanResourceChangeResponse, error) {
	name := attribute(placeThing, r.ProposedNewState, "name")
	if name == "" || attribute(placeThing, r.PriorState, "id") != "" {
		return &p.PlanResourceChangeResponse{PlannedState: r.ProposedNewState}, nil
	}
	planned, err := thing(name, tftypes.UnknownValue)
	return &p.PlanResourceChangeResponse{PlannedState: planned}, err
}

// ApplyResourceChange can only create.
func (s *place) ApplyResourceChange(ctx context.Context, r *p.ApplyResourceChangeRequest) (*p.ApplyResourceChangeResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.created++
	created, err := thing(attribute(placeThing, r.PlannedState, "name"), fmt.Sprintf("%s/%d", s.zones[connection(ctx)], s.created))
	return &p.ApplyResourceChangeResponse{NewState: created}, err
}
