// Package servers runs a module registry, Git repositories and archives on loopback, and points the engines, git and
// tfwire at them.
package servers

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// RegistryHosts lists the hosts that Env maps to a server.
var RegistryHosts = []string{"registry.terraform.io", "registry.opentofu.org", "my-reg.example.test"}

// A Server has a registry below /v1/, archives below /files/ and repositories below /git/.
type Server struct {
	*httptest.Server
	t      testing.TB
	gitDir string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	versions map[string][]map[string]string
	requests []Request
}

// A Request is one that a server got.
type Request struct {
	Path, Query string
	Header      http.Header
}

// Start returns a server that speaks plain HTTP until the test ends.
func Start(t testing.TB) *Server { return start(t, httptest.NewServer) }

// StartTLS is Start for HTTPS, which service discovery needs. On Linux, SSL_CERT_FILE makes programs trust it.
func StartTLS(t testing.TB) *Server { return start(t, httptest.NewTLSServer) }

func start(t testing.TB, listen func(http.Handler) *httptest.Server) *Server {
	s := &Server{t: t, gitDir: t.TempDir(), handlers: map[string]http.HandlerFunc{}, versions: map[string][]map[string]string{}}
	s.Handle("/.well-known/terraform.json", JSON(map[string]string{"modules.v1": "/v1/"}))
	s.Server = listen(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, Request{r.URL.Path, r.URL.RawQuery, r.Header.Clone()})
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	switch {
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		s.t.Errorf("a request for %s was about to leave this machine", r.Host)
		w.WriteHeader(http.StatusForbidden)
	case handler != nil:
		handler(w, r)
	case strings.HasPrefix(r.URL.Path, "/git/"):
		s.ServeGit(w, r)
	default:
		http.NotFound(w, r)
	}
}

// ServeGit answers a request below /git/.
func (s *Server) ServeGit(w http.ResponseWriter, r *http.Request) {
	env := []string{"GIT_PROJECT_ROOT=" + s.gitDir, "GIT_HTTP_EXPORT_ALL=1", "GIT_PROTOCOL=" + r.Header.Get("Git-Protocol")}
	(&cgi.Handler{Path: tools.Need(s.t, "git"), Args: []string{"http-backend"}, Root: "/git", Env: env, Stderr: io.Discard}).ServeHTTP(w, r)
}

// Host returns the server's address and port.
func (s *Server) Host() string { return s.Listener.Addr().String() }

// Handle sets the answer for one path, and returns the one that it replaces, or nil.
func (s *Server) Handle(path string, handler http.HandlerFunc) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.handlers[path]
	s.handlers[path] = handler
	return old
}

// Requests returns what the server was asked since the last call.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// JSON answers with a value.
func JSON(value any) http.HandlerFunc {
	content, _ := json.Marshal(value)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(content)
	}
}

// Status answers with a code and no body. The headers are names and values in turn.
func Status(code int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
	}
}

// Locate answers with a source, in the form that both engines take.
func Locate(source string) http.HandlerFunc {
	return Status(http.StatusNoContent, "X-Terraform-Get", source)
}

// File serves content at /files/NAME, and returns its URL.
func (s *Server) File(name string, content []byte) string {
	s.Handle("/files/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	return s.URL + "/files/" + name
}

// Release adds a version of the module NAMESPACE/NAME/SYSTEM, with the answer to the request for its download.
func (s *Server) Release(module, version string, download http.HandlerFunc) {
	s.versions[module] = append(s.versions[module], map[string]string{"version": version})
	s.Handle("/v1/"+module+"/versions", JSON(map[string]any{"modules": []any{map[string]any{"versions": s.versions[module]}}}))
	s.Handle("/v1/"+module+"/"+strings.TrimPrefix(version, "v")+"/download", download)
}

// Publish adds a version of a module whose package is an archive at /files/MODULE/VERSION.tar.gz.
func (s *Server) Publish(module, version string, tree cases.Tree) {
	s.Release(module, version, Locate(s.File(module+"/"+version+".tar.gz", TarGz(s.t, Entries(tree)...))))
}

// Repository returns the work tree of the repository HOST/PATH, which it makes if need be. Its branch is main.
// The path ends in .git.
func (s *Server) Repository(name string) string {
	dir := filepath.Join(s.gitDir, filepath.FromSlash(name))
	if _, err := os.Stat(dir); err != nil {
		cases.Git(s.t, s.gitDir, "init", "-q", "--template=", "-b", "main", dir)
	}
	return dir
}

// Commit writes files into a repository, and returns the ID of a commit of its whole work tree.
func (s *Server) Commit(name string, tree cases.Tree) string {
	dir := s.Repository(name)
	cases.WriteTree(s.t, dir, tree)
	cases.Git(s.t, dir, "add", "-A")
	cases.Git(s.t, dir, "commit", "-q", "-m", "change")
	return cases.Git(s.t, dir, "rev-parse", "HEAD")
}

// Env returns the variables of a new user with an empty cache, whose ~/.terraformrc maps RegistryHosts to the server, and
// whose Git maps every https:// and ssh://git@ to it. Any other request ends at the server too, and fails the test.
func (s *Server) Env() map[string]string {
	home := s.t.TempDir()
	var hosts strings.Builder
	for _, host := range RegistryHosts {
		fmt.Fprintf(&hosts, "host %q {\n  services = {\n    \"modules.v1\" = %q\n  }\n}\n", host, s.URL+"/v1/")
	}
	cases.WriteTree(s.t, home, cases.Tree{
		".terraformrc": hosts.String(),
		".gitconfig":   fmt.Sprintf("[url %q]\ninsteadOf = https://\ninsteadOf = ssh://git@\n", s.URL+"/git/"),
	})
	env := map[string]string{
		"HOME": home, "TFWIRE_CACHE_DIR": filepath.Join(home, "cache"), "CHECKPOINT_DISABLE": "1",
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "http",
	}
	for name, value := range map[string]string{"http_proxy": s.URL, "https_proxy": s.URL, "no_proxy": "127.0.0.1"} {
		env[name], env[strings.ToUpper(name)] = value, value
	}
	return env
}

// Use makes Env the environment of the test, without the user's own settings and tokens. It returns the new home.
func (s *Server) Use() string {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		prefix, _, _ := strings.Cut(name, "_")
		if slices.Contains([]string{"TF", "TG", "TERRAFORM", "GIT", "XDG", "NETRC"}, prefix) {
			s.t.Setenv(name, "") // which restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	env := s.Env()
	for name, value := range env {
		s.t.Setenv(name, value)
	}
	return env["HOME"]
}

// Certificate returns what SSL_CERT_FILE must hold for the servers of StartTLS, which all have the same.
func Certificate() []byte {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}
