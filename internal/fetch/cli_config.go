package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/parser"
	"github.com/opentofu/svchost"
)

// A cliConfig is what the CLI configuration files of both engines say about registries.
type cliConfig struct {
	// services holds the host blocks.
	services map[svchost.Hostname]map[string]any
	tokens   map[svchost.Hostname]string
	// helper is the name of the credentials helper, or "".
	helper     string
	helperArgs []string
}

// cliConfigPlaces returns the main files, and the directories with further files and with plugins. Terraform's come first.
func cliConfigPlaces() (files, dirs []string) {
	in := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			if dir != "" { // else the path would lead into the repository
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		return paths
	}
	if data := os.Getenv("APPDATA"); runtime.GOOS == "windows" {
		return in(data, "terraform.rc", "tofu.rc"), in(data, "terraform.d")
	}
	home, xdg := os.Getenv("HOME"), os.Getenv("XDG_CONFIG_HOME")
	return append(in(xdg, "opentofu/tofurc"), in(home, ".terraformrc", ".tofurc")...),
		append(in(home, ".terraform.d"), in(xdg, "opentofu")...)
}

// readCLIConfig fails for any file that it cannot read, since without its host blocks a request could go astray.
func readCLIConfig() (*cliConfig, error) {
	config := &cliConfig{services: map[svchost.Hostname]map[string]any{}, tokens: map[svchost.Hostname]string{}}
	if only := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); only != "" {
		return config, config.read(only)
	}
	files, dirs := cliConfigPlaces()
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
	}
	for _, path := range files {
		if err := config.read(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
	}
	return config, nil
}

// read adds a file, which wins over earlier ones. These files are in the first version of HCL, or JSON.
func (c *cliConfig) read(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the CLI configuration: %w", err)
	}
	var file struct {
		Hosts map[string]struct {
			Services map[string]any `hcl:"services"`
		} `hcl:"host"`
		Credentials map[string]map[string]any `hcl:"credentials"`
		Helpers     map[string]struct {
			Args []string `hcl:"args"`
		} `hcl:"credentials_helper"`
	}
	if err := hcl.Decode(&file, strings.TrimPrefix(string(content), "\uFEFF")); err != nil {
		// The parser's message may quote a token.
		if fault, ok := errors.AsType[*parser.PosError](err); ok {
			return fmt.Errorf("the CLI configuration %s is not valid on line %d", path, fault.Pos.Line)
		}
		return fmt.Errorf("the CLI configuration %s is not valid", path)
	}
	for name, block := range file.Hosts {
		if host, err := svchost.ForComparison(name); err == nil {
			c.services[host] = block.Services
		}
	}
	for name, block := range file.Credentials {
		if host, err := svchost.ForComparison(name); err == nil {
			c.tokens[host], _ = block["token"].(string)
		}
	}
	for name, block := range file.Helpers {
		c.helper, c.helperArgs = name, block.Args
	}
	return nil
}

// token returns the token for a host, or "".
func (c *cliConfig) token(ctx context.Context, host svchost.Hostname) (token string, err error) {
	token = cmp.Or(tokenInEnvironment(host), c.tokens[host])
	if token == "" && c.helper != "" {
		token, err = c.askHelper(ctx, host)
	}
	// Terragrunt sends this one to any host. Here it needs a host of its own.
	if token == "" && isHost(os.Getenv("TG_TF_DEFAULT_REGISTRY_HOST"), host) {
		token = os.Getenv("TG_TF_REGISTRY_TOKEN")
	}
	return strings.TrimSpace(token), err
}

func isHost(name string, host svchost.Hostname) bool {
	parsed, err := svchost.ForComparison(svchost.ForDisplay(name))
	return err == nil && parsed == host
}

const tokenPrefix = "TF_TOKEN_"

func tokenVariable(host svchost.Hostname) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace(host.String())
}

func tokenInEnvironment(host svchost.Hostname) (token string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		name, isToken := strings.CutPrefix(name, tokenPrefix)
		if isToken && isHost(strings.NewReplacer("__", "-", "_", ".").Replace(name), host) {
			token = value
		}
	}
	return token
}

// askHelper runs the credentials helper. Like the engines it does without one that is not installed.
func (c *cliConfig) askHelper(ctx context.Context, host svchost.Hostname) (string, error) {
	name := "terraform-credentials-" + c.helper
	program := findPlugin(name)
	if program == "" {
		return "", nil
	}
	cmd := exec.CommandContext(ctx, program, c.helperArgs...)
	cmd.Args, cmd.WaitDelay = append(cmd.Args, "get", host.String()), time.Second
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s get %s failed: %w", name, host, err)
	}
	var answer struct{ Token string }
	if json.Unmarshal(output, &answer) != nil {
		return "", fmt.Errorf("%s get %s did not print a JSON object", name, host)
	}
	return answer.Token, nil
}

// findPlugin returns the path of a program among the user's plugins, where its name may end in a version; or "".
func findPlugin(name string) (program string) {
	_, dirs := cliConfigPlaces()
	for _, dir := range dirs {
		for _, below := range []string{"", runtime.GOOS + "_" + runtime.GOARCH} {
			plugins := filepath.Join(dir, "plugins", below)
			entries, _ := os.ReadDir(plugins)
			for _, entry := range entries {
				if strings.TrimSuffix(entry.Name(), ".exe") == name || strings.HasPrefix(entry.Name(), name+"_v") {
					program = filepath.Join(plugins, entry.Name())
				}
			}
		}
	}
	return program
}
