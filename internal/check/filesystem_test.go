package check_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

// inMemory is a vfs.FileSystem that never touches the disk.
type inMemory struct{ files fstest.MapFS }

func memoryName(absolute string) string { return path.Join(".", filepath.ToSlash(absolute)) }

func (m inMemory) Open(path string) (fs.File, error)      { return m.files.Open(memoryName(path)) }
func (m inMemory) Lstat(path string) (fs.FileInfo, error) { return m.files.Lstat(memoryName(path)) }
func (m inMemory) ReadLink(path string) (string, error)   { return m.files.ReadLink(memoryName(path)) }

// checkBothWays checks a tree on the disk, and in memory at a path that the disk does not have.
// It returns the findings, which must be the same. A link's target that starts with "/" starts at the tree's top.
func checkBothWays(t *testing.T, files cases.Tree, links map[string]string, e cases.Engine) string {
	disk := open(t, files, e)
	disk.Settings.Preset = settings.All
	memory := &checkout{t, filepath.Join(disk.dir+"-in-memory", "top"), disk.Request}
	memory.WorkDir, memory.Paths = memory.dir, []string{memory.dir}
	system := fstest.MapFS{memoryName(memory.path(".git/HEAD")): {}}
	for name, content := range files {
		system[memoryName(memory.path(name))] = &fstest.MapFile{Data: []byte(content)}
	}
	for name, target := range links {
		onDisk := target
		if strings.HasPrefix(target, "/") {
			onDisk, target = disk.path(target), memory.path(target)
		}
		system[memoryName(memory.path(name))] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		if err := os.Symlink(onDisk, disk.path(name)); err != nil {
			t.Fatal(err)
		}
	}
	result, err := check.NewSessionOver(vfs.NewStoreOf(inMemory{system})).Check(memory.Request)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(c *checkout, result *check.Result) (all string) {
		for _, f := range result.Findings {
			all += c.describe(f)
		}
		for _, skipped := range result.Skipped {
			all += c.relative(skipped.Path) + ": " + skipped.Reason + "\n"
		}
		return all
	}
	found := describe(memory, result)
	if diff := cmp.Diff(describe(disk, disk.check()), found); diff != "" {
		t.Errorf("-disk +memory:\n%s", diff)
	}
	return found
}

func TestEveryCaseGivesTheSameFindingsFromMemory(t *testing.T) {
	for i, c := range cases.All(t) {
		if testing.Short() && i%10 != 0 {
			continue
		}
		t.Run(c.Folder+"/"+c.Name, func(t *testing.T) {
			t.Parallel()
			checkBothWays(t, c.Files, nil, c.Engine)
		})
	}
}

func TestLinksLeadToTheSameFilesInMemory(t *testing.T) {
	found := checkBothWays(t, cases.Tree{
		".gitignore": "build/\n", "build/main.tf": faulty,
		"live/main.tf": calling("./linked"), "modules/deep/child/main.tf": needsTwo,
		"app/main.tf": "", "shared/relative.txt": faulty, "modules/deep/beyond.txt": `resource "hcloud_server" "a" {}`,
		"shared/absolute.txt": `resource "linode_instance" "a" {}`, "broken/main.tf": "",
	}, map[string]string{
		"live/linked": "../shortcut", "shortcut": "modules/deep/child",
		"app/relative.tf": "../shared/relative.txt", "app/absolute.tf": "/shared/absolute.txt",
		"app/beyond.tf":  "../shortcut/../beyond.txt",
		"broken/loop.tf": "loop.tf", "broken/gone.tf": "nothing", "broken/through-a-file.tf": "main.tf/../main.tf",
	}, cases.Terraform)
	for _, want := range []string{
		"live/main.tf:1:", "shared/relative.txt:1:", "shared/absolute.txt:1:", "modules/deep/beyond.txt:1:",
		"broken/loop.tf:1:", "broken/gone.tf:1:", "broken/through-a-file.tf:1:",
	} {
		if !strings.Contains(found, want) || strings.Contains(found, "build/") {
			t.Errorf("want a finding at %s and none in build, got:\n%s", want, found)
		}
	}
}

func TestAnOverlayAddsDirectories(t *testing.T) {
	tree, session := open(t, cases.Tree{"main.tf": calling("./modules/new")}, cases.Terraform), check.NewSession()
	overlay := vfs.Overlay{}
	for _, name := range []string{"modules/new/main.tf", "modules/uncalled/main.tf"} {
		overlay[tree.path(name)] = vfs.NewFile(tree.path(name), []byte(faulty))
	}
	without, with := []string{"main.tf:2 error syntax"}, []string{implied("modules/new/main.tf"), implied("modules/uncalled/main.tf")}
	for _, step := range []struct {
		overlay vfs.Overlay
		want    []string
	}{{nil, without}, {overlay, with}, {nil, without}} {
		tree.Overlay = step.overlay
		result, err := session.Check(tree.Request)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(step.want, tree.spots(result.Findings)); diff != "" {
			t.Error(diff)
		}
	}
}
