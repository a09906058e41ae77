package tools_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// outcome records how a test would have ended.
type outcome struct {
	testing.TB
	skipped, failed bool
}

func (o *outcome) Skipf(string, ...any)  { o.skipped = !o.failed }
func (o *outcome) Fatalf(string, ...any) { o.failed = true }

func TestAMissingToolSkipsExceptInCI(t *testing.T) {
	for ci, wantFailure := range map[string]bool{"": false, "true": true} {
		t.Setenv("CI", ci)
		got := &outcome{TB: t}
		tools.Need(got, "no-such-tool")
		if got.failed != wantFailure || got.skipped == wantFailure {
			t.Errorf("CI=%q: skipped %v, failed %v", ci, got.skipped, got.failed)
		}
	}
}

func TestRootIgnoresTheWorkingDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := os.Stat(filepath.Join(tools.Root(t), ".ci", "setup")); err != nil {
		t.Error(err)
	}
}
