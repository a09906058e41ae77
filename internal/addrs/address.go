package addrs

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// An InstanceKey is the key of one instance, as it is written between brackets: 0 or "east". It is "" for none.
type InstanceKey string

// KeyOf returns the instance key that a string or a number is, or "" for any other value.
func KeyOf(value cty.Value) InstanceKey {
	switch {
	case value == cty.NilVal || !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return InstanceKey(strconv.Quote(value.AsString()))
	case value.Type() == cty.Number:
		number, _ := value.AsBigFloat().Int64()
		return InstanceKey(strconv.FormatInt(number, 10))
	}
	return ""
}

// Text returns the key without quotes.
func (k InstanceKey) Text() string {
	if text, err := strconv.Unquote(string(k)); err == nil {
		return text
	}
	return string(k)
}

// String returns the key in brackets, or "".
func (k InstanceKey) String() string {
	if k == "" {
		return ""
	}
	return "[" + string(k) + "]"
}

// ModuleStep is the Type of a step that is a module call.
const ModuleStep = "module"

// A Step is a module call or a managed resource, or one instance of either.
type Step struct {
	Type, Name string
	Key        InstanceKey
}

// An Address leads through module calls to a module or a managed resource.
type Address []Step

// ReadAddress reads an address as moved and removed blocks and states spell it.
func ReadAddress(traversal hcl.Traversal) (address Address, ok bool) {
	var resourceType string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			resourceType = step.Name
		case hcl.TraverseAttr:
			if resourceType == "" || resourceType == "resource" {
				resourceType = step.Name
			} else {
				address, resourceType = append(address, Step{Type: resourceType, Name: step.Name}), ""
			}
		case hcl.TraverseIndex:
			if resourceType != "" || len(address) == 0 {
				return nil, false
			}
			address[len(address)-1].Key = KeyOf(step.Key)
		}
	}
	for i, step := range address {
		if step.Type != ModuleStep && i < len(address)-1 {
			return nil, false
		}
	}
	return address, resourceType == "" && len(address) > 0
}

func (a Address) String() string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = step.Type + "." + step.Name + step.Key.String()
	}
	return strings.Join(parts, ".")
}
