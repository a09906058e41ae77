package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bgentry/go-netrc/netrc"
	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/html"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/project"
)

const (
	// sourceHeader is how a registry or a server names the source of a package.
	sourceHeader = "X-Terraform-Get"
	// largestAnswer bounds every answer but an archive.
	largestAnswer = 32 << 20

	retries, mostRedirects = 3, 10
)

// web makes the HTTP requests of a run.
type web struct {
	client  *http.Client
	close   func()
	limits  Limits
	secrets *secrets
	netrc   func() (*netrc.Netrc, error)
}

func newWeb(limits Limits, secrets *secrets) *web {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: parallelDownloads,
		TLSHandshakeTimeout: limits.Silence, ResponseHeaderTimeout: limits.Silence,
		DisableCompression: true, // some servers call a .tar.gz an encoded .tar
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: limits.Silence}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, limits.Silence}, nil
		},
	}
	w := &web{close: transport.CloseIdleConnections, limits: limits, secrets: secrets, netrc: sync.OnceValues(readNetrc)}
	w.client = (&retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		RetryMax:     retries,
		RetryWaitMin: 250 * time.Millisecond, RetryWaitMax: limits.Wait,
		Backoff: retryablehttp.DefaultBackoff, CheckRetry: w.shouldRetry, ErrorHandler: lastResult,
	}).StandardClient()
	return w
}

// An impatientConn fails when nothing has been sent or received for a while.
type impatientConn struct {
	net.Conn
	patience time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // it fails only if Read will too
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience)) // it fails only if Write will too
	return c.Conn.Write(p)
}

// checkRedirect keeps credentials from any other scheme, host or port. By itself Go would send them to a subdomain
// and to another port, and would put a signed query into Referer.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > mostRedirects {
		return fmt.Errorf("more than %d redirects in a row", mostRedirects)
	}
	next.Header.Del("Referer")
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

// shouldRetry is for a busy server and a dropped connection. One that is absent or silent would only cost more time.
func (w *web) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		failed, isNetwork := errors.AsType[*net.OpError](err)
		dropped := errors.Is(err, io.EOF) || isNetwork && failed.Op == "read" && !failed.Timeout()
		return dropped && ctx.Err() == nil, nil
	}
	if wait := retryablehttp.DefaultBackoff(0, 0, 0, response); wait > w.limits.Wait {
		return false, fmt.Errorf("it answered %d and asks for a pause of %.0f seconds, longer than tfwire's limit of %g",
			response.StatusCode, wait.Seconds(), w.limits.Wait.Seconds())
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, nil)
}

// lastResult returns what the last try gave, with no word on the tries, whose text would have the URL.
func lastResult(response *http.Response, err error, _ int) (*http.Response, error) {
	if response != nil && err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, err
}

// A statusError is an answer that is no success. What else the server says is not shown: it may repeat a credential.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.host, e.code, http.StatusText(e.code)))
}

// get returns a successful answer. authorize may add credentials to the request.
func (w *web) get(ctx context.Context, address string, authorize func(*http.Request) error) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL")
	}
	request.Header.Set("User-Agent", project.Name+"/"+project.Version())
	if err := authorize(request); err != nil {
		return nil, err
	}
	response, err := w.client.Do(request)
	if err != nil {
		return nil, w.explain(request.URL.Host, err)
	}
	if response.StatusCode/100 != 2 {
		_ = response.Body.Close()
		return nil, statusError{response.Request.URL.Host, response.StatusCode}
	}
	return response, nil
}

// explain words a failed exchange with a host, without the URL.
func (w *web) explain(host string, err error) error {
	if failed, ok := errors.AsType[net.Error](err); ok && failed.Timeout() {
		return fmt.Errorf("%s sent nothing within tfwire's limit of %g seconds", host, w.limits.Silence.Seconds())
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", host, err)
}

// getPackage gets a URL that is not a registry's. Like the engines it sends no token, but what .netrc has for the host.
func (w *web) getPackage(ctx context.Context, address string) (*http.Response, error) {
	return w.get(ctx, address, func(request *http.Request) error {
		logins, err := w.netrc()
		if logins == nil || request.URL.User != nil {
			return err
		}
		// The entry "default" would give its password to any host that a repository names.
		if login := logins.FindMachine(request.URL.Host); login != nil && !login.IsDefault() {
			w.secrets.add(login.Password)
			request.SetBasicAuth(login.Login, login.Password)
		}
		return nil
	})
}

// readNetrc returns nil if the user has no such file.
func readNetrc() (*netrc.Netrc, error) {
	home, _ := os.UserHomeDir()
	path, name := os.Getenv("NETRC"), ".netrc"
	if runtime.GOOS == "windows" {
		name = "_netrc"
	}
	if home != "" {
		path = cmp.Or(path, filepath.Join(home, name))
	}
	logins, err := netrc.ParseFile(path)
	if fault, ok := errors.AsType[*netrc.Error](err); ok { // its message may quote a password
		return nil, fmt.Errorf("%s has a syntax error on line %d", path, fault.LineNum)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return logins, err
}

// realSource asks a server which source a plain URL stands for.
func (w *web) realSource(ctx context.Context, source modulesource.Source) (modulesource.Source, error) {
	w.secrets.addFrom(source.Location())
	address, _ := takeParameters(source.Location(), "archive")
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	response, err := w.getPackage(ctx, address+separator+"terraform-get=1")
	if err != nil {
		return modulesource.Source{}, err
	}
	defer response.Body.Close()
	location := response.Header.Get(sourceHeader)
	if location == "" {
		location = sourceInPage(io.LimitReader(response.Body, largestAnswer))
	}
	if location == "" {
		return modulesource.Source{}, fmt.Errorf("the URL is not that of an archive, and its answer has no %s", sourceHeader)
	}
	return parseLocation(location, response.Request.URL)
}

// sourceInPage returns the content of <meta name="terraform-get">, or "".
func sourceInPage(page io.Reader) string {
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		tag, attributes := tokens.Token(), map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if tag.Data == "meta" && attributes["name"] == "terraform-get" {
			return attributes["content"]
		}
	}
	return ""
}

// parseLocation reads the source that a server names, which may be relative to the URL that was asked for.
func parseLocation(location string, asked *url.URL) (modulesource.Source, error) {
	if strings.HasPrefix(location, "/") || strings.HasPrefix(location, "./") || strings.HasPrefix(location, "../") {
		if absolute, err := asked.Parse(location); err == nil {
			location = absolute.String()
		}
	}
	source, err := modulesource.Parse(location, addrs.Terraform)
	if err != nil {
		return source, fmt.Errorf("%s names the source %s, but %w", asked.Host, modulesource.Mask(location), err)
	}
	return source, nil
}

// takeParameters removes those parameters from a URL that are meant for the engine. The rest stays as it is written,
// since it may be signed.
func takeParameters(address string, names ...string) (rest string, taken url.Values) {
	rest, query, _ := strings.Cut(address, "?")
	taken, _ = url.ParseQuery(query)
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return parameter == "" || slices.Contains(names, name)
	})
	if len(kept) > 0 {
		rest += "?" + strings.Join(kept, "&")
	}
	return rest, taken
}
