package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/opentofu/svchost"
	"github.com/opentofu/svchost/disco"
	"github.com/opentofu/svchost/svcauth"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// registries speaks the module registry protocol. It asks each question once.
type registries struct {
	web     *web
	secrets *secrets
	config  func() (*cliConfig, error)
	hosts   memo[registry]
	lists   memo[[]string]
}

// A registry is the module service of one host.
type registry struct {
	host  svchost.Hostname
	base  *url.URL
	token string
}

func newRegistries(web *web, secrets *secrets) *registries {
	return &registries{web: web, secrets: secrets, config: sync.OnceValues(readCLIConfig)}
}

// versions returns what a registry lists for a module, in its order and spelling.
func (r *registries) versions(ctx context.Context, source modulesource.Source) ([]string, error) {
	return r.lists.get(source.Package, func() (versions []string, err error) {
		response, body, err := r.get(ctx, source, "versions")
		if err != nil {
			return nil, explainNotFound(err, "the registry has no such module, or none that you may see")
		}
		var answer struct {
			Modules []struct{ Versions []struct{ Version string } }
		}
		if json.Unmarshal(body, &answer) != nil {
			return nil, fmt.Errorf("the answer of %s is not a list of versions", response.Request.URL.Host)
		}
		if len(answer.Modules) > 0 { // any others are modules that this one calls
			for _, release := range answer.Modules[0].Versions {
				versions = append(versions, release.Version)
			}
		}
		return versions, nil
	})
}

// locate returns the source of one version of a module.
func (r *registries) locate(ctx context.Context, source modulesource.Source, version string, engine addrs.Engine) (modulesource.Source, error) {
	response, body, err := r.get(ctx, source, url.PathEscape(version)+"/download")
	if err != nil {
		return modulesource.Source{}, explainNotFound(err, "the registry has no version "+version+" of this module")
	}
	var answer struct{ Location string }
	_ = json.Unmarshal(body, &answer) // Terraform's form of answer has no body
	location := cmp.Or(response.Header.Get(sourceHeader), answer.Location)
	if engine == addrs.OpenTofu {
		location = cmp.Or(answer.Location, location)
	}
	if location == "" {
		return modulesource.Source{}, fmt.Errorf("the registry does not say where version %s is", version)
	}
	return parseLocation(location, response.Request.URL)
}

func explainNotFound(err error, meaning string) error {
	if status, ok := errors.AsType[statusError](err); ok && status.code == http.StatusNotFound {
		return fmt.Errorf("%s (%w)", meaning, err)
	}
	return err
}

// get asks for a path below a module's own.
func (r *registries) get(ctx context.Context, source modulesource.Source, below string) (*http.Response, []byte, error) {
	host, module, _ := strings.Cut(source.Location(), "/")
	service, err := r.hosts.get(host, func() (registry, error) { return r.discover(ctx, svchost.Hostname(host)) })
	if err != nil {
		return nil, nil, err
	}
	response, err := r.web.get(ctx, service.base.JoinPath(module, below).String(), func(request *http.Request) error {
		if service.token != "" {
			svcauth.HostCredentialsToken(service.token).PrepareRequest(request)
		}
		return nil
	})
	if status, ok := errors.AsType[statusError](err); ok && (status.code == http.StatusUnauthorized || status.code == http.StatusForbidden) {
		return nil, nil, fmt.Errorf("%w; %s", err, service.adviceOnToken())
	}
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(bounded(response.Body, "the answer", largestAnswer))
	if err != nil {
		return nil, nil, r.web.explain(response.Request.URL.Host, err)
	}
	return response, body, nil
}

func (r registry) adviceOnToken() string {
	if r.token != "" {
		return fmt.Sprintf("your token for %s was not accepted", r.host.ForDisplay())
	}
	return fmt.Sprintf("you have no token for %s: run terraform login, or set %s", r.host.ForDisplay(), tokenVariable(r.host))
}

// discover finds a host's module service, unless a host block names it.
func (r *registries) discover(ctx context.Context, host svchost.Hostname) (registry, error) {
	config, err := r.config()
	if err != nil {
		return registry{}, err
	}
	token, err := config.token(ctx, host)
	if err != nil {
		return registry{}, err
	}
	r.secrets.add(token)
	credentials := map[svchost.Hostname]svcauth.HostCredentials{}
	if token != "" {
		credentials[host] = svcauth.HostCredentialsToken(token)
	}
	services := disco.New(disco.WithHTTPClient(r.web.client), disco.WithCredentials(svcauth.StaticCredentialsSource(credentials)))
	if given, found := config.services[host]; found {
		services.ForceHostServices(host, given)
	}
	base, err := services.DiscoverServiceURL(ctx, host, "modules.v1")
	if err != nil {
		return registry{}, fmt.Errorf("cannot find the registry: %w", r.web.explain(host.ForDisplay(), err))
	}
	return registry{host, base, token}, nil
}
