package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
	"github.com/tfwire/tfwire/rules"
)

func callingRelease(version string) string {
	return fmt.Sprintf("module \"net\" {\n  source  = \"acme/net/aws\"\n  version = %q\n}\n", version)
}

// fetchAndCheck checks a directory after a fetch from a registry on loopback that has these releases of acme/net/aws.
func fetchAndCheck(t *testing.T, dir, base string, releases map[string]cases.Tree) *check.Result {
	t.Helper()
	registry := servers.Start(t)
	registry.Use()
	for version, files := range releases {
		registry.Publish("acme/net/aws", version, files)
	}
	cache, err := modulecache.Default()
	if err != nil {
		t.Fatal(err)
	}
	request := check.Request{
		WorkDir: dir, Paths: []string{dir}, ReadSettings: settings.ReaderFor(rules.Names()), Settings: settings.Settings{Base: base},
	}
	if _, err := fetch.Run(t.Context(), request, fetch.Options{Cache: cache}); err != nil {
		t.Fatal(err)
	}
	result, err := check.NewSession().Check(request)
	if err != nil || len(result.Skipped) > 0 {
		t.Fatalf("%v, skipped %v", err, result)
	}
	return result
}

func messagesOf(findings []finding.Finding) (messages []string) {
	for _, f := range findings {
		messages = append(messages, fmt.Sprintf("%s: %.40s", f.Rule, f.Message))
	}
	return messages
}

func TestRootsShareOneCachedModuleAndEachCallGetsItsFault(t *testing.T) {
	const roots = 50
	files := cases.Tree{}
	for i := range roots {
		files[fmt.Sprintf("root%02d/main.tf", i)] = callingRelease([]string{"1.0.0", "~> 1.0"}[i%2])
	}
	release := cases.Tree{"main.tf": calling("./inner"), "inner/main.tf": faulty}
	result := fetchAndCheck(t, cases.Unpack(t, files), "", map[string]cases.Tree{"1.0.0": release})
	if got := len(result.Graph.Modules); got != roots+2 {
		t.Errorf("%d modules were resolved", got)
	}
	if len(result.Findings) != roots || slices.ContainsFunc(result.Findings, func(f finding.Finding) bool {
		return f.Fix != nil || len(f.Related) > 2 || f.Severity != finding.Error
	}) {
		t.Errorf("got %v", result.Findings)
	}
}

func TestACachedModuleIsJudgedUnderTheSettingsOfEachRootAndNamedByItsVersion(t *testing.T) {
	files := cases.Tree{
		"strict/main.tf": callingRelease("1.1.0"), "strict/.tfwire.hcl": `allow = ["hashicorp/aws"]`,
		"lax/main.tf": callingRelease("1.0.0"),
	}
	same := cases.Tree{"main.tf": `resource "random_id" "a" {}`, ".tfwire.hcl": "not valid"}
	result := fetchAndCheck(t, cases.Unpack(t, files), "", map[string]cases.Tree{"1.0.0": same, "1.1.0": same})
	want := []string{`tfwire_disallowed_provider: in module "net" (acme/net/aws 1.1.0): "r`}
	if got := messagesOf(result.Findings); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFetchWithABaseLetsAVersionBumpBeCompared(t *testing.T) {
	dir := cases.Unpack(t, cases.Tree{"main.tf": callingRelease("1.0.0")})
	cases.Git(t, dir, "init", "-q")
	cases.Git(t, dir, "add", "-A")
	cases.Git(t, dir, "commit", "-q", "-m", "first")
	cases.WriteTree(t, dir, cases.Tree{"main.tf": callingRelease("2.0.0")})
	result := fetchAndCheck(t, dir, "HEAD", map[string]cases.Tree{
		"1.0.0": {"main.tf": "provider \"aws\" {\n  region = \"us-east-1\"\n}\nresource \"aws_vpc\" \"a\" {}\n"},
		"2.0.0": {"main.tf": "output \"none\" {\n  value = 1\n}\n"},
	})
	if len(result.Findings) != 1 || result.Findings[0].Rule != "tfwire_stranded_resource" || result.Findings[0].Range.Text() != `module "net"` {
		t.Errorf("got %q", messagesOf(result.Findings))
	}
}
