//go:build unix

package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

// spoilers puts something unreadable at a path. If it were read as it seems, it would be the given content.
var spoilers = map[string]func(t *testing.T, path, content string) error{
	"named pipe":    func(_ *testing.T, path, _ string) error { return syscall.Mkfifo(path, 0o644) },
	"link loop":     func(_ *testing.T, path, _ string) error { return os.Symlink(filepath.Base(path), path) },
	"dangling link": func(_ *testing.T, path, _ string) error { return os.Symlink("nowhere", path) },
	"link out of the repository": func(t *testing.T, path, content string) error {
		return os.Symlink(filepath.Join(cases.Unpack(t, cases.Tree{"outside": content}), "outside"), path)
	},
	"too large": func(_ *testing.T, path, content string) error {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
		return os.Truncate(path, vfs.MaxFileSize+1)
	},
	"UTF-16": func(_ *testing.T, path, content string) error {
		return os.WriteFile(path, []byte("\xff\xfe"+strings.Join(strings.Split(content, ""), "\x00")+"\x00"), 0o644)
	},
}

func TestFileThatCannotBeReadDrawsNothing(t *testing.T) {
	for kind, spoil := range spoilers {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			for _, trial := range []struct{ files, name, content string }{
				{host + declared, "inventory.yml", fromProvider + "mine: 1\n"},
				{inventory, "requirements.yml", "collections: []\n"},
				{inventory + declared, "ansible.cfg", "[inventory]\nenable_plugins = ini\n"},
				{withParts(part("text/cloud-config", `file("boot.sh")`)), "boot.sh", "#!/bin/sh\n"},
			} {
				dir := cases.Unpack(t, treeOf(trial.files))
				if err := spoil(t, filepath.Join(dir, trial.name), trial.content); err != nil {
					t.Fatal(err)
				}
				expect(t, inventoryRule, requestFor(dir, "."), "")
				expect(t, partRule, requestFor(dir, "."), "")
			}
		})
	}
}

func TestDirectoryLinksAreNotWalked(t *testing.T) {
	dir := cases.Unpack(t, treeOf(inventory))
	outside := cases.Unpack(t, cases.Tree{"hosts.yml": fromProvider + "mine: 1\n", "requirements.yml": "collections: [cloud.terraform]\n"})
	for name, target := range map[string]string{"inventories": ".", "ansible": outside, "collections": outside} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, inventoryRule, requestFor(dir, "."), "inventory.yml:1: nothing in the repository declares")
}

func TestLongChainsOfLocalsEnd(t *testing.T) {
	var locals strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&locals, "  a%d = try(local.a%[2]d.x, local.a%[2]d.y)\n  b%[1]d = merge(local.b%[2]d, local.b%[2]d)\n  c%[1]d = local.c%[2]d\n", i, i+1)
	}
	dir := cases.Unpack(t, treeOf("locals {\n"+locals.String()+"}\n"+config("")+provider("vault", "token = local.a0")+running("${local.c0}")+
		resource("aws_launch_template", "user_data = local.c0")+resource("google_compute_instance", "metadata = local.b0")))
	expect(t, secretRule, requestFor(dir, "."), "")
}
