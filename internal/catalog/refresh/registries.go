package refresh

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	sourcePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*/[a-z0-9][a-z0-9_-]*$`)
	movePattern   = regexp.MustCompile(`has moved to ([a-z0-9][a-z0-9_-]*/[a-z0-9][a-z0-9_-]*)`)
)

// Registries are the addresses to ask.
type Registries struct {
	Terraform     string // origin of the registry
	OpenTofu      string // origin of the registry
	OpenTofuIndex string // the document that lists OpenTofu's providers
}

// An answer is what one registry says of one source.
type answer struct {
	served  bool
	movedTo string
}

// ask uses the provider registry protocol, which both registries speak.
func (r *refresher) ask(origin, source string) (answer, error) {
	var d struct {
		Versions *[]struct{}
		Warnings []string
	}
	address := origin + "/v1/providers/" + source + "/versions"
	switch err := r.getJSON(address, &d); {
	case errors.Is(err, errNotFound):
		return answer{}, nil
	case err != nil:
		return answer{}, err
	case d.Versions == nil:
		return answer{}, fmt.Errorf("GET %s: the answer has no list of versions", address)
	}
	a := answer{served: len(*d.Versions) > 0}
	match := movePattern.FindStringSubmatch(strings.ToLower(strings.Join(d.Warnings, "\n")))
	if match != nil && match[1] != source {
		a.movedTo = match[1]
	}
	return a, nil
}

// listTerraform returns the sources that match a filter. With an error, it still returns the pages before it.
func (r *refresher) listTerraform(field, value string) ([]string, error) {
	type document struct {
		Data *[]struct {
			Attributes struct {
				FullName string `json:"full-name"`
			}
		}
		Meta struct {
			Pagination struct {
				NextPage int `json:"next-page"`
			}
		}
	}
	var sources []string
	for page := 1; page != 0; {
		query := url.Values{"filter[" + field + "]": {value}, "page[size]": {"100"}, "page[number]": {strconv.Itoa(page)}}
		address := r.Terraform + "/v2/providers?" + query.Encode()
		var d document
		if err := r.getJSON(address, &d); err != nil {
			return sources, err
		}
		if d.Data == nil {
			return sources, fmt.Errorf("GET %s: the answer has no list of providers", address)
		}
		for _, provider := range *d.Data {
			sources = append(sources, strings.ToLower(provider.Attributes.FullName))
		}
		next := d.Meta.Pagination.NextPage
		if next != 0 && next <= page {
			return sources, fmt.Errorf("GET %s: the next page is %d, which would never end", address, next)
		}
		page = next
	}
	return sources, nil
}

// listOpenTofu returns the hashicorp sources of OpenTofu's index, each with the provider that it stands for, or none.
func (r *refresher) listOpenTofu() (map[string]string, error) {
	type name struct{ Namespace, Name string }
	var d struct {
		Providers []struct {
			Addr           name
			CanonicalAddr  name   `json:"canonical_addr"`
			ReverseAliases []name `json:"reverse_aliases"`
		}
	}
	if err := r.getJSON(r.OpenTofuIndex, &d); err != nil {
		return nil, err
	}
	if len(d.Providers) == 0 {
		return nil, fmt.Errorf("GET %s: the answer has no list of providers", r.OpenTofuIndex)
	}
	aliasOf := map[string]string{}
	note := func(alias, canonical name) {
		source := strings.ToLower(alias.Namespace + "/" + alias.Name)
		target := strings.ToLower(canonical.Namespace + "/" + canonical.Name)
		switch {
		case !isHashiCorp(source):
		// OpenTofu builds HashiCorp's own providers under its name. They are still the same providers.
		case sourcePattern.MatchString(target) && target != source && !strings.HasPrefix(target, "opentofu/"):
			aliasOf[source] = target
		case aliasOf[source] == "":
			aliasOf[source] = none
		}
	}
	for _, provider := range d.Providers {
		note(provider.Addr, provider.CanonicalAddr)
		for _, alias := range provider.ReverseAliases {
			note(alias, provider.Addr)
		}
	}
	return aliasOf, nil
}

func isHashiCorp(source string) bool { return strings.HasPrefix(source, "hashicorp/") }
