package engines

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// UniversalSuffix ends the resource types that every stub has. A stub has any other type only if
// the type starts with the stub's own name, as with a real provider.
const UniversalSuffix = "_thing"

var (
	attributePattern = regexp.MustCompile(`\.([a-z][a-z0-9_]*)`)
	functionPattern  = regexp.MustCompile(`provider(?:::[\w-]+)+::(\w+)`)
	metaArguments    = []string{"provider", "count", "for_each", "depends_on", "lifecycle", "provisioner", "connection", "alias"}
)

// A shape is the arguments and nested blocks that some block was seen with.
type shape struct {
	arguments map[string]bool
	blocks    map[string]*shape
}

func newShape() *shape { return &shape{map[string]bool{}, map[string]*shape{}} }

func (s *shape) child(name string) *shape {
	if s.blocks[name] == nil {
		s.blocks[name] = newShape()
	}
	return s.blocks[name]
}

func (s *shape) add(body *hclsyntax.Body) {
	for name := range body.Attributes {
		s.arguments[name] = true
	}
	for _, block := range body.Blocks {
		if block.Type != "dynamic" || len(block.Labels) == 0 {
			s.child(block.Type).add(block.Body)
			continue
		}
		for _, content := range block.Body.Blocks {
			s.child(block.Labels[0]).add(content.Body)
		}
	}
}

// schema accepts all that the shape was seen with, and exports the given attributes.
// A nested block passes nil: meta-arguments are the engine's only at the top of a block.
func (s *shape) schema(exported []string) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{}
	for _, name := range exported {
		s.arguments[name] = true
	}
	for name := range s.arguments {
		if s.blocks[name] == nil && (exported == nil || !slices.Contains(metaArguments, name)) {
			block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{
				Name: name, Type: tftypes.DynamicPseudoType, Optional: true, Computed: true,
			})
		}
	}
	for name, nested := range s.blocks {
		if exported == nil || !slices.Contains(metaArguments, name) {
			block.BlockTypes = append(block.BlockTypes, &tfprotov6.SchemaNestedBlock{
				TypeName: name, Nesting: tfprotov6.SchemaNestedBlockNestingModeList, Block: nested.schema(nil),
			})
		}
	}
	return block
}

// usage is how a configuration uses providers: shapes by block kind, then by type name.
type usage struct {
	kinds     *shape
	exported  []string
	functions []string
}

func readUsage(tree cases.Tree) *usage {
	u := &usage{kinds: newShape(), exported: []string{"id"}}
	for name, text := range tree {
		switch path.Ext(name) {
		case ".json":
			u.addJSON(text)
		case ".tf", ".tofu", ".hcl":
			// Syntax errors are for the engine to report.
			file, _ := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
			u.addBlocks(file.Body.(*hclsyntax.Body))
		default:
			continue
		}
		for _, match := range attributePattern.FindAllStringSubmatch(text, -1) {
			u.exported = append(u.exported, match[1])
		}
		for _, match := range functionPattern.FindAllStringSubmatch(text, -1) {
			u.functions = append(u.functions, match[1])
		}
	}
	return u
}

func (u *usage) addBlocks(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		switch {
		case block.Type == "check" || block.Type == "terraform":
			u.addBlocks(block.Body)
		case block.Type == "provider" || block.Type == "provider_meta":
			u.kinds.child(block.Type).add(block.Body)
		case block.Type == "action" && len(block.Labels) > 0:
			action := u.kinds.child("action").child(block.Labels[0])
			for _, config := range block.Body.Blocks {
				action.add(config.Body)
			}
		case len(block.Labels) > 0:
			u.kinds.child(block.Type).child(block.Labels[0]).add(block.Body)
		}
	}
}

func (u *usage) addJSON(text string) {
	var file map[string]any
	if json.Unmarshal([]byte(text), &file) != nil {
		return
	}
	eachKey(file["provider"], func(_ string, body any) {
		eachKey(body, func(name string, _ any) { u.kinds.child("provider").arguments[name] = true })
	})
	for _, kind := range []string{"resource", "data", "ephemeral"} {
		eachKey(file[kind], func(typeName string, instances any) {
			s := u.kinds.child(kind).child(typeName)
			eachKey(instances, func(_ string, body any) {
				eachKey(body, func(name string, _ any) { s.arguments[name] = true })
			})
		})
	}
}

// eachKey visits a JSON object, or an array of objects, as HCL's JSON syntax allows either.
func eachKey(value any, visit func(string, any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			visit(key, item)
		}
	case []any:
		for _, item := range value {
			eachKey(item, visit)
		}
	}
}

// schemas returns the types of one kind that belong to the named provider.
func (u *usage) schemas(kind, provider string) map[string]*tfprotov6.Schema {
	family, _, _ := strings.Cut(provider, "-")
	prefixes := []string{provider, family, strings.ReplaceAll(provider, "-", "")}
	schemas := map[string]*tfprotov6.Schema{}
	for typeName, s := range u.kinds.child(kind).blocks {
		if prefix, _, _ := strings.Cut(typeName, "_"); slices.Contains(prefixes, prefix) || strings.HasSuffix(typeName, UniversalSuffix) {
			schemas[typeName] = &tfprotov6.Schema{Block: s.schema(u.exported)}
		}
	}
	return schemas
}

// providerSchema returns a schema for the named provider that fits all that the tree does with it.
func (u *usage) providerSchema(provider string) *tfprotov6.GetProviderSchemaResponse {
	actions := map[string]*tfprotov6.ActionSchema{}
	for name, schema := range u.schemas("action", provider) {
		actions[name] = &tfprotov6.ActionSchema{Schema: schema}
	}
	functions := map[string]*tfprotov6.Function{}
	for _, name := range u.functions {
		functions[name] = &tfprotov6.Function{
			VariadicParameter: &tfprotov6.FunctionParameter{Name: "args", Type: tftypes.DynamicPseudoType, AllowNullValue: true},
			Return:            &tfprotov6.FunctionReturn{Type: tftypes.DynamicPseudoType},
		}
	}
	settings := u.kinds.child("provider")
	delete(settings.arguments, "version")
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:                 &tfprotov6.Schema{Block: settings.schema([]string{})},
		ProviderMeta:             &tfprotov6.Schema{Block: u.kinds.child("provider_meta").schema(nil)},
		ResourceSchemas:          u.schemas("resource", provider),
		DataSourceSchemas:        u.schemas("data", provider),
		EphemeralResourceSchemas: u.schemas("ephemeral", provider),
		ActionSchemas:            actions,
		Functions:                functions,
	}
}
