package modulesource

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	goversion "github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfwire/tfwire/internal/addrs"
)

func parseRegistry(address string, engine addrs.Engine) (Source, bool) {
	module, err := tfaddr.ParseModuleSource(address)
	if err != nil {
		return Source{}, false
	}
	host := module.Package.Host.String()
	if strings.Count(address, "/") == 2 {
		host = engine.Host()
	}
	location := host + "/" + module.Package.ForRegistryProtocol()
	return Source{Kind: Registry, Package: strings.ToLower(location), location: location}, true
}

// parseTerragruntRegistry reads tfr://[HOST]/NAMESPACE/NAME/SYSTEM?version=VERSION.
func parseTerragruntRegistry(address string, engine addrs.Engine) (Source, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return Source{}, errors.New("it is not a valid URL")
	}
	host := cmp.Or(parsed.Host, os.Getenv("TG_TF_DEFAULT_REGISTRY_HOST"), engine.Host())
	source, ok := parseRegistry(host+strings.TrimSuffix(parsed.Path, "/"), engine)
	if !ok {
		return Source{}, errors.New("it does not have the form tfr://HOST/NAMESPACE/NAME/SYSTEM")
	}
	source.Version = parsed.Query().Get("version")
	return source, nil
}

// ErrNoVersions is for a module that has no release.
var ErrNoVersions = errors.New("the registry lists no release of it")

// ChooseVersion returns the version that the engine installs for a constraint, which may be "": the highest that
// meets it. A prerelease must be named exactly. The result has no leading "v".
func ChooseVersion(available []string, constraint string, engine addrs.Engine) (string, error) {
	var wanted goversion.Constraints
	if constraint != "" {
		parsed, err := goversion.NewConstraint(constraint)
		if err != nil {
			return "", fmt.Errorf("%q is not a version constraint", constraint)
		}
		wanted = parsed
	}
	var newest, chosen *goversion.Version
	for _, written := range available {
		version, err := goversion.NewVersion(written)
		if err != nil || version.Prerelease() != "" && !namesPrerelease(constraint, version, engine) {
			continue
		}
		if newest == nil || version.GreaterThan(newest) {
			newest = version
		}
		if wanted.Check(version) && (chosen == nil || version.GreaterThan(chosen)) {
			chosen = version
		}
	}
	switch {
	case newest == nil:
		return "", ErrNoVersions
	case chosen == nil:
		return "", fmt.Errorf("no version meets %q; the newest is %s", constraint, newest)
	}
	return chosen.String(), nil
}

// namesPrerelease reports whether the whole constraint is the version, alone or directly after "=".
func namesPrerelease(constraint string, version *goversion.Version, engine addrs.Engine) bool {
	term := strings.TrimPrefix(strings.TrimSpace(constraint), "=")
	if engine == addrs.OpenTofu {
		term = strings.TrimPrefix(term, "v")
	}
	named, err := goversion.NewVersion(term)
	return err == nil && !strings.HasPrefix(term, "v") && named.Equal(version)
}

// ExactVersion returns the only version that a constraint admits, as ChooseVersion would write it.
// It reports false for a range.
func ExactVersion(constraint string, engine addrs.Engine) (string, bool) {
	version, err := ChooseVersion([]string{strings.Trim(constraint, "= ")}, constraint, engine)
	return version, err == nil
}
