package modulesource

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
)

const netGit = "git::example.com/acme/net"

// parsed gives the exported fields for each form of address.
var parsed = map[string]Source{
	"acme/net/aws":                             {Kind: Registry, Package: "registry.terraform.io/acme/net/aws"},
	"Acme/Net/aws//modules/a/":                 {Kind: Registry, Package: "registry.terraform.io/acme/net/aws", Subdir: "modules/a"},
	"Reg.Example.com:8443/acme/net/aws":        {Kind: Registry, Package: "reg.example.com:8443/acme/net/aws"},
	"tfr:///acme/net/aws//sub?version=v1.0.0":  {Kind: Registry, Package: "registry.terraform.io/acme/net/aws", Subdir: "sub", Version: "v1.0.0"},
	"tfr://reg.example.com/acme/net/aws":       {Kind: Registry, Package: "reg.example.com/acme/net/aws"},
	"github.com/acme/net/modules/a?ref=v1":     {Kind: Git, Package: "git::github.com/acme/net", Ref: "v1", Subdir: "modules/a"},
	"bitbucket.org/acme/net.git//a":            {Kind: Git, Package: "git::bitbucket.org/acme/net", Subdir: "a"},
	"git@example.com:acme/net.git?ref=a/b":     {Kind: Git, Package: netGit, Ref: "a/b"},
	"git::ssh://git@example.com:22/acme/net":   {Kind: Git, Package: netGit},
	"git::https://me:pw@example.com/acme/net/": {Kind: Git, Package: netGit},
	"git::https://example.com/acme/net.git//.": {Kind: Git, Package: netGit},
	"https://example.com/net.tar.gz//*":        {Kind: Archive, Package: "https://example.com/net.tar.gz", Format: "tar.gz", Subdir: "*"},
	"https://example.com/net?archive=zip":      {Kind: Archive, Package: "https://example.com/net", Format: "zip"},
	"https://example.com/net.zip?sig=abc":      {Kind: Archive, Package: "https://example.com/net.zip", Format: "zip"},
	"http://example.com:80/net":                {Kind: HTTP, Package: "http://example.com/net"},
	"b.s3.amazonaws.com/net.zip":               {Scheme: "s3", Package: "s3::https://b.s3.amazonaws.com/net.zip"},
	"gcs::https://example.com/b/net.zip":       {Scheme: "gcs", Package: "gcs::https://example.com/b/net.zip"},
	"oci://example.com/net":                    {Scheme: "oci", Package: "oci::oci://example.com/net"},
	"git::file:///srv/net":                     {Scheme: "file", Package: "file::file:///srv/net", GitPath: "/srv/net"},
	"git::/srv/net":                            {Scheme: "absolute", Package: "absolute::/srv/net", GitPath: "/srv/net"},
	"git::../..//net":                          {Scheme: "relative", Package: "relative::../..", GitPath: "../..", Subdir: "net"},
	`C:\net`:                                   {Scheme: "absolute", Package: `C:\net`},
}

var refused = []string{
	"", "./net", `..\net`, "net", "acme/net", "gitlab.com/acme/net", "me@example.com:acme/net", "acme/net/aws//../x", "ftp://example.com/net.zip",
	"git::ext://example.com/net", "git::ssh://-option/net", "git::-option", "git::https://example.com/net?ref=--option",
	"git::https://example.com/net?ref=a:b", "git::https://example.com/net?ref=v1//sub", "git::https://example.com/net\n", "tfr:///acme/net",
	"git::ssh://-option@example.com/net", "https://example.com/" + strings.Repeat("a", MaxLength),
}

func TestParse(t *testing.T) {
	t.Setenv("TG_TF_DEFAULT_REGISTRY_HOST", "")
	for address, want := range parsed {
		got, err := Parse(address, addrs.Terraform)
		if got.location, got.masked = "", ""; err != nil || got != want {
			t.Errorf("%s: got %#v, %v", address, got, err)
		}
	}
	for _, address := range refused {
		if got, err := Parse(address, addrs.Terraform); err == nil {
			t.Errorf("%q: got %#v", address, got)
		}
	}
}

func TestDefaultRegistry(t *testing.T) {
	t.Setenv("TG_TF_DEFAULT_REGISTRY_HOST", "reg.example.com")
	for address, want := range map[string]string{
		"Acme/net/aws":                       "registry.opentofu.org/Acme/net/aws",
		"registry.terraform.io/acme/net/aws": "registry.terraform.io/acme/net/aws",
		"tfr:///acme/net/aws?version=1.0.0":  "reg.example.com/acme/net/aws",
	} {
		if got, _ := Parse(address, addrs.OpenTofu); got.Location() != want {
			t.Errorf("%s: got %s", address, got.Location())
		}
	}
}

func TestParametersThatChooseAPackageTellTwoApart(t *testing.T) {
	one, _ := Parse("https://example.com/net.zip?release=1", addrs.Terraform)
	two, _ := Parse("https://example.com/net.zip?release=2", addrs.Terraform)
	signed, _ := Parse("https://example.com/net.zip?X-Amz-Signature=abc&release=1", addrs.Terraform)
	if one.Package == two.Package || one.Package != signed.Package {
		t.Errorf("got %s, %s and %s", one.Package, two.Package, signed.Package)
	}
}

func TestMask(t *testing.T) {
	for address, want := range map[string]string{
		"git::https://me:pw@example.com/net?ref=v1":           "git::https://***@example.com/net?ref=v1",
		"git::https://me:p/w?@example.com/net":                "git::https://***@example.com/net",
		"git::ssh://git@example.com/net?sshkey=a&depth=1":     "git::ssh://git@example.com/net?sshkey=***&depth=1",
		"https://example.com:8443/net@1.zip?abc":              "https://example.com:8443/net@1.zip?***",
		"git::https://example.com/all.git//net?ref=net@1.0.0": "",
		"git@example.com:acme/net.git":                        "",
		"acme/net/aws":                                        "",
	} {
		if got := Mask(address); got != cmp.Or(want, address) {
			t.Errorf("%s: got %s", address, got)
		}
	}
}

func TestRepository(t *testing.T) {
	for want, addresses := range map[string][]string{
		"github.com/acme/net": {
			"github.com/Acme/net//sub?ref=v1", "git@github.com:acme/net.git", "git::https://me:pw@github.com/acme/net.git/",
			"ssh://git@ssh.github.com:443/acme/net", "github.com:acme/net",
		},
		"dev.azure.com/acme/infra/net": {"git@ssh.dev.azure.com:v3/acme/infra/net", "https://acme@dev.azure.com/acme/infra/_git/net"},
		"":                             {"/srv/net.git", "../net", "file:///srv/net.git"},
	} {
		for _, address := range addresses {
			if got := Repository(address); got != want {
				t.Errorf("%s: got %q", address, got)
			}
		}
	}
}

// The package fetch holds this choice against the real engines.
func TestChooseVersion(t *testing.T) {
	available := []string{"1.10.0", "v0.9.0", "nightly", "2.0.0-rc1", "1.2.0"}
	for constraint, want := range map[string]string{
		"": "1.10.0", "~> 1.2.0": "1.2.0", "1.2": "1.2.0", "< 1": "0.9.0", "=2.0.0-rc1": "2.0.0-rc1", "2.0-rc1": "2.0.0-rc1",
		"= 2.0.0-rc1": "", "v2.0.0-rc1": "", "> 3": "", "latest": "",
	} {
		if got, err := ChooseVersion(available, constraint, addrs.Terraform); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", constraint, got, err)
		}
	}
	if _, err := ChooseVersion([]string{"1.0.0-beta"}, "", addrs.Terraform); !errors.Is(err, ErrNoVersions) {
		t.Errorf("got %v", err)
	}
	for constraint, want := range map[string]string{"= 1.2": "1.2.0", "v1.2.0": "1.2.0", "v2.0.0-rc1": "2.0.0-rc1", "": "", ">= 1.2.0": "", "!= 1.2.0": ""} {
		if got, exact := ExactVersion(constraint, addrs.OpenTofu); got != want || exact != (want != "") {
			t.Errorf("%q: got %q, %t", constraint, got, exact)
		}
	}
}

// FuzzParse wants nothing that git could take for an option, no directory outside the package, and no credential in
// what is shown or stored.
func FuzzParse(f *testing.F) {
	for address := range parsed {
		f.Add(address)
	}
	for _, address := range refused {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		Repository(address)
		source, err := Parse(address, addrs.Terraform)
		if err != nil {
			return
		}
		if dir := path.Join("/package", source.Subdir); !strings.HasPrefix(dir+"/", "/package/") {
			t.Errorf("the directory is %q", source.Subdir)
		}
		scheme, rest, _ := strings.Cut(source.Location(), "://")
		isRemote := slices.Contains([]string{"https", "http", "ssh", "git"}, strings.ToLower(scheme))
		if source.Kind == Git && (!isRemote || scheme == "ssh" && strings.HasPrefix(rest, "-") || strings.HasPrefix(source.Ref, "-")) {
			t.Errorf("git would get %q and %q", source.Location(), source.Ref)
		}
		const secret = "s3cr3t"
		if source.Kind == Registry || source.Kind == Unsupported || strings.Contains(strings.ToLower(address), secret) {
			return
		}
		before, after, hasScheme := strings.Cut(address, "://")
		if !hasScheme || !urlScheme.MatchString(before[strings.LastIndex(before, ":")+1:]+"://") || strings.ContainsAny(before, "/?@") {
			return
		}
		withSecret, err := Parse(before+"://me:"+secret+"@"+after, addrs.Terraform)
		if err == nil && (withSecret.Package != source.Package || strings.Contains(withSecret.String(), secret)) {
			t.Errorf("with a password: %q, shown as %q", withSecret.Package, withSecret)
		}
	})
}
