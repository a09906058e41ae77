// Package engines runs the real terraform and tofu offline, on a file system mirror.
//
// Ask tells whether an engine accepts a tree's wiring and what it makes of it, with stubs for providers.
// Apply and Plan tell in which zone a provider is asked for each object.
// Open gives a directory in which to plan and apply with real providers.
package engines

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

const (
	terraformHost = "registry.terraform.io"
	openTofuHost  = "registry.opentofu.org"
	platform      = runtime.GOOS + "_" + runtime.GOARCH

	// commandLimit only ends a hung engine; a loaded machine stays far below it.
	commandLimit = 5 * time.Minute
)

var (
	programs     = map[cases.Engine]string{cases.Terraform: "terraform", cases.OpenTofu: "tofu"}
	defaultHosts = map[cases.Engine]string{cases.Terraform: terraformHost, cases.OpenTofu: openTofuHost}
)

// Program returns the path of an engine's command, as tools.Need does.
func Program(t testing.TB, engine cases.Engine) string {
	t.Helper()
	name, ok := programs[engine]
	if !ok {
		t.Fatalf("%q is neither terraform nor opentofu", engine)
	}
	return tools.Need(t, name)
}

// A Session runs one engine in one directory. It can install providers from its own mirror alone.
type Session struct {
	t       testing.TB
	program string
	dir     string
	mirror  string
	env     []string
}

// Open returns a session in dir whose mirror serves a real provider at each of the sources, such
// as "terraform-provider-openstack/openstack". The source's type picks the binary, as in tools.Provider.
func Open(t testing.TB, engine cases.Engine, dir string, sources ...string) *Session {
	t.Helper()
	program, home := Program(t, engine), t.TempDir()
	s := &Session{t: t, program: program, dir: dir, mirror: filepath.Join(home, "mirror")}
	settings := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", s.mirror)
	cases.WriteTree(t, home, cases.Tree{"cli.tfrc": settings, "mirror/.keep": ""})

	// The user's own plugin cache, arguments and variables must not reach the engine.
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_") })
	s.env = append(s.env,
		"TF_CLI_CONFIG_FILE="+filepath.Join(home, "cli.tfrc"),
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
	)
	for _, source := range sources {
		if strings.Count(source, "/") == 1 {
			source = defaultHosts[engine] + "/" + source
		}
		s.serve(strings.ToLower(source))
	}
	return s
}

func (s *Session) serve(address string) {
	s.t.Helper()
	provider := tools.Provider(s.t, path.Base(address))
	dir := filepath.Join(s.mirror, filepath.FromSlash(address), provider.Version, platform)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.Symlink(provider.Path, filepath.Join(dir, filepath.Base(provider.Path))); err != nil {
		s.t.Fatal(err)
	}
}

// Env returns the environment that keeps the engine offline, for a wrapper such as terragrunt.
func (s *Session) Env() []string { return slices.Clone(s.env) }

// Setenv adds a variable to the environment of later commands.
func (s *Session) Setenv(name, value string) { s.env = append(s.env, name+"="+value) }

// Try runs one engine command. It returns all that the command printed, and its exit status.
func (s *Session) Try(args ...string) (output string, status int) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		s.t.Fatalf("%s did not run to its end: %v\n%s", cmd, err, printed)
	}
	return string(printed), cmd.ProcessState.ExitCode()
}

// Run runs one engine command that must succeed, and returns all that it printed.
func (s *Session) Run(args ...string) string {
	s.t.Helper()
	output, status := s.Try(args...)
	if status != 0 {
		s.t.Fatalf("%s %s: exit status %d\n%s", filepath.Base(s.program), strings.Join(args, " "), status, output)
	}
	return output
}
