package treegen

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	terraformHost = "registry.terraform.io"
	openTofuHost  = "registry.opentofu.org"
)

var (
	// families are sources that exist under both engines. Those of one row are easily confused.
	families = [][]string{
		{"hashicorp/aws"},
		{"hashicorp/aws", "example/aws"},
		{"hashicorp/random"},
		{"hashicorp/kubernetes"},
		{"hashicorp/dns"},
		{"hashicorp/google", "hashicorp/google-beta"},
		{"integrations/github", "hashicorp/github"},
		{"bpg/proxmox", "telmate/proxmox"},
		{"cloudflare/cloudflare"},
		{"DataDog/datadog"},
		{"terraform-provider-openstack/openstack"},
		{"example/widget", "registry.example.com/platform/widget"},
		{terraformHost + "/hashicorp/helm", openTofuHost + "/hashicorp/helm"},
	}
	// openTofuOnly exist in OpenTofu's registry alone.
	openTofuOnly = []string{"hashicorp/cloudflare", "hashicorp/openstack", "hashicorp/mysql"}

	otherNames = []string{"primary", "cloud", "edge-2", "dns", "aws", "google"}
	aliases    = []string{"east", "west", "Prod", "eu-1", "read_only"}
)

// A provider is a source, and a release that all of its constraints admit before any mutation.
type provider struct {
	source              string
	major, minor, patch int
	prerelease          string
}

func (p *provider) typeName() string { return path.Base(p.source) }

func (p *provider) implied() bool { return p.source == "hashicorp/"+p.typeName() }

func (p *provider) release() string {
	return fmt.Sprintf("%d.%d.%d%s", p.major, p.minor, p.patch, p.prerelease)
}

func (g *generator) chooseProviders() {
	for _, i := range g.Perm(len(families))[:pick(g, 1, 1, 2, 2, 3)] {
		sources := []string{pick(g, families[i]...)}
		if g.chance(35) {
			sources = families[i]
		} else if g.tofu && g.chance(8) {
			sources = []string{pick(g, openTofuOnly...)}
		}
		for _, source := range sources {
			if slices.ContainsFunc(g.providers, func(p *provider) bool { return p.source == source }) {
				continue
			}
			p := &provider{source: source, major: 2 + g.IntN(2), minor: 1 + g.IntN(2), patch: g.IntN(2)}
			if g.chance(7) {
				p.prerelease = "-beta1"
			}
			g.providers = append(g.providers, p)
		}
	}
}

// hosts returns the default registry of the engine, and that of the other engine.
func (g *generator) hosts() (own, other string) {
	if g.tofu {
		return openTofuHost, terraformHost
	}
	return terraformHost, openTofuHost
}

// fullAddress gives a source its defaults.
func (g *generator) fullAddress(source string) string {
	host, _ := g.hosts()
	switch source = strings.ToLower(source); strings.Count(source, "/") {
	case 0:
		return host + "/hashicorp/" + source
	case 1:
		return host + "/" + source
	}
	return source
}

// spell writes a provider's source in one of its equal forms.
func (g *generator) spell(p *provider) string {
	switch {
	case g.chance(8):
		return g.fullAddress(p.source)
	case g.chance(5):
		return strings.Replace(p.source, "hashicorp/", "HashiCorp/", 1)
	case g.chance(5) && p.implied():
		return p.typeName()
	}
	return p.source
}

// fittingConstraint returns a constraint that the provider's release meets.
func (g *generator) fittingConstraint(p *provider) string {
	terms := []string{
		p.release(),
		"= " + p.release(),
		fmt.Sprintf(">= %d.0", p.major),
		fmt.Sprintf(">%d", p.major),
		fmt.Sprintf("~> %d", p.major),
		fmt.Sprintf("~> %d.%d", p.major, p.minor-1),
		fmt.Sprintf("< %d.0.0", p.major+1),
		fmt.Sprintf("<= %d.%d.%d", p.major, p.minor, p.patch),
		fmt.Sprintf("!= %d.%d.%d", p.major, p.minor, p.patch+1),
	}
	if p.prerelease == "" {
		terms = append(terms, ">= "+p.release(), fmt.Sprintf("~> %d.%d.0", p.major, p.minor))
	}
	if g.chance(25) {
		return pick(g, terms...) + ", " + pick(g, terms...)
	}
	return pick(g, terms...)
}

// nearbyConstraint returns any constraint whose bounds lie at or beside the provider's release.
func (g *generator) nearbyConstraint(p *provider) string {
	terms := make([]string, pick(g, 1, 1, 2, 3))
	for i := range terms {
		major, minor, patch := p.major+pick(g, -1, 0, 0, 0, 0, 1), p.minor+pick(g, -1, 0, 0, 1), g.IntN(3)
		full := fmt.Sprintf("%d.%d.%d", major, minor, patch)
		version := pick(g, full, full, p.release(), full+pick(g, "-beta1", "-rc.2"), fmt.Sprintf("%d.%d", major, minor), fmt.Sprint(major))
		terms[i] = pick(g, "", "= ", "!= ", "> ", ">= ", "< ", "<= ", "~> ", "~>") + version
	}
	return strings.Join(terms, ", ")
}
