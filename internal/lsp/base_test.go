package lsp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	eastBlock = "provider \"aws\" {\n  region = \"us-east-1\"\n}\n"
	westBlock = "provider \"aws\" {\n  alias  = \"west\"\n  region = \"us-west-2\"\n}\n"
	inWest    = "resource \"aws_vpc\" \"a\" {\n  provider = aws.west\n}\n"
	// quotedUse draws a finding that needs no base, on its second line.
	quotedUse = "resource \"aws_vpc\" \"q\" {\n  provider = \"aws\"\n}\n"
)

var applied = cases.Tree{"main.tf": eastBlock + westBlock + inWest}

func startIn(t *testing.T, dir string) *editor {
	return connect(t, dir, newServer(unhurried)).initialize(modern)
}

func TestUnsavedTextIsComparedWithTheBase(t *testing.T) {
	e := startIn(t, cases.UnpackChange(t, applied, applied))
	e.set("main.tf", "\n\n"+eastBlock+strings.Replace(westBlock, "us-west-2", "eu-west-1", 1)+inWest)
	e.expect("main.tf:8 relocated_resource")
	e.set("main.tf", "\n"+eastBlock+"# after\n")
	e.expect("main.tf:5 stranded_resource")
	e.choose(e.actions("main.tf", "# after"), "(unsafe: review it)")
	e.expect()
	contains(t, e.text("main.tf"), westBlock)
}

func TestTheSettingTurnsTheBaseOff(t *testing.T) {
	e := startIn(t, cases.UnpackChange(t, applied, cases.Tree{"main.tf": eastBlock}))
	e.expect("main.tf:1 stranded_resource")
	e.set(".tfwire.hcl", "base = \"none\"\n")
	e.expect()
}

func TestTheBaseFollowsTheRepository(t *testing.T) {
	e := startIn(t, cases.UnpackChange(t, applied, cases.Tree{"main.tf": eastBlock}))
	git := func(args ...string) {
		cases.Git(t, e.dir, args...)
		e.announceDisk()
	}
	e.expect("main.tf:1 stranded_resource")
	git("commit", "-qam", "after")
	e.expect()
	git("update-ref", "refs/remotes/origin/main", "HEAD~") // as a fetch does
	e.expect("main.tf:1 stranded_resource")
	git("update-ref", "refs/remotes/origin/main", "HEAD") // as a push does
	e.expect()
	git("checkout", "-qb", "topic", "HEAD~")
	e.set("main.tf", "\n"+eastBlock)
	e.expect("main.tf:2 stranded_resource")
}

func TestAMissingBaseIsLoggedOnceAndTriedAgain(t *testing.T) {
	dir := cases.Unpack(t, cases.Tree{"main.tf": applied["main.tf"] + quotedUse})
	cases.Git(t, dir, "init", "-q", "--template=")
	e := startIn(t, dir)
	e.expect("main.tf:12 quoted_reference")
	e.set("main.tf", eastBlock+quotedUse)
	e.expect("main.tf:5 quoted_reference")
	if heard := e.log(); strings.Count(heard, "no commit yet") != 1 || strings.Contains(heard, "showMessage") {
		t.Errorf("the server said:\n%s", heard)
	}
	cases.Git(t, dir, "add", "-A")
	cases.Git(t, dir, "commit", "-qm", "first")
	e.announceDisk()
	e.expect("main.tf:4 stranded_resource", "main.tf:5 quoted_reference")
}

func TestCheckingGoesOnWithoutGit(t *testing.T) {
	dir := cases.UnpackChange(t, applied, cases.Tree{"main.tf": eastBlock + quotedUse})
	t.Setenv("PATH", t.TempDir())
	e := startIn(t, dir)
	e.expect("main.tf:5 quoted_reference")
	contains(t, e.log(), "git is not installed")
}

func TestTypingStartsNoGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("git is counted by a shell script")
	}
	compared, unborn := cases.UnpackChange(t, applied, applied), cases.Unpack(t, applied)
	cases.Git(t, unborn, "init", "-q", "--template=")
	git, err := exec.LookPath("git")
	bin := t.TempDir()
	calls := filepath.Join(bin, "calls")
	if err == nil {
		err = os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, "#!/bin/sh\necho \"$*\" >>%q\nexec %q \"$@\"\n", calls, git), 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)

	e := startIn(t, compared)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": uriOf(unborn)}}}})
	var first []byte
	for lines := range 4 {
		e.set("main.tf", strings.Repeat("\n", lines)+eastBlock)
		e.announceDisk()
		e.expect(fmt.Sprintf("main.tf:%d stranded_resource", lines+1))
		now, _ := os.ReadFile(calls)
		if lines == 0 {
			first = now
		} else if len(now) == 0 || len(now) != len(first) {
			t.Fatalf("after the first edit:\n%s\nand now:\n%s", first, now)
		}
	}
}

func TestAChangedStateIsNoticed(t *testing.T) {
	const empty = `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "x", "resources": []}`
	const resource = `[{"mode": "managed", "type": "aws_vpc", "name": "a",
		"provider": "provider[\"registry.terraform.io/hashicorp/aws\"].west", "instances": [{}]}]`
	e := startIn(t, cases.Unpack(t, cases.Tree{"main.tf": eastBlock, "terraform.tfstate": strings.Replace(empty, "[]", resource, 1)}))
	e.expect("main.tf:1 stranded_resource")
	e.save("terraform.tfstate", empty)
	e.announceDisk()
	e.expect()
}
