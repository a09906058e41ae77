//go:build unix

// Package hostile holds the bad input that every front end must survive.
package hostile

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

// An Input is one bad thing in the directory "bad" of a repository.
type Input struct {
	Name string
	// Cause is part of the message of a finding there. It is empty if the input must draw no error.
	Cause string

	files func() cases.Tree
	// create makes bad/main.tf where text cannot.
	create func(path string) error
}

// Sound is a file beside every input, whose one finding must still be reported.
const Sound = "sound/main.tf"

// Unpack writes the repository and returns its top.
func (i Input) Unpack(t testing.TB) string {
	t.Helper()
	dir := cases.Unpack(t, cases.Tree{Sound: "resource \"ansible_host\" \"web\" {}\n", "bad/empty.tf": ""})
	if i.files != nil {
		cases.WriteTree(t, filepath.Join(dir, "bad"), i.files())
	} else if err := i.create(filepath.Join(dir, "bad", "main.tf")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// repeated returns one file: the first part, the second many times, the third, the fourth as often, and the last.
func repeated(name string, count int, parts ...string) func() cases.Tree {
	return func() cases.Tree {
		var content strings.Builder
		for i, part := range parts {
			content.WriteString(strings.Repeat(part, max(1, count*(i%2))))
		}
		return cases.Tree{name: content.String()}
	}
}

func written(content string) func() cases.Tree { return repeated("main.tf", 0, content) }

// numbered returns a pattern for each number below count. It gets the number and the next.
func numbered(count int, pattern string) string {
	var content strings.Builder
	for i := range count {
		fmt.Fprintf(&content, pattern, i, i+1)
	}
	return content.String()
}

// evaluated returns a module in which everything that tfwire evaluates depends on local.v0.
func evaluated(locals string, others ...string) func() cases.Tree {
	return func() cases.Tree {
		uses := numbered(100, `
module "m%[1]d" {
  source = local.v0
}
resource "local_file" "f%[1]d" {
  filename = "${path.module}/p%[2]d.tf"
  content  = local.v0
}
data "cloudinit_config" "c%[1]d" {
  part {
    content = local.v0
  }
}`)
		tree := cases.Tree{"main.tf": "locals {\n" + locals + "\n}\nprovider \"aws\" {\n  secret_key = local.v0\n}" + uses + "\n"}
		for i := 0; i < len(others); i += 2 {
			tree[others[i]] = others[i+1]
		}
		return tree
	}
}

const (
	deep      = 200_000
	nested    = "limit of 500 levels"
	attribute = "locals {\n  a = "
	end       = "\n}\n"
)

// All returns every input.
func All() []Input {
	return []Input{
		{Name: "too large", Cause: "limit of 32 MiB", files: repeated("main.tf", vfs.MaxFileSize, "#", " ")},
		{Name: "large", files: repeated("main.tf", 150_000, "", "moved {\n  from = a.b\n  to   = a.c\n}\n")},
		{Name: "dense", Cause: "tokens", files: repeated("main.tf", 15<<20, attribute+"[", "1,", "]"+end)},
		{Name: "dense JSON", Cause: "tokens", files: repeated("main.tf.json", 15<<20, `{"locals":{"a":[`, "1,", "1]}}")},
		{Name: "empty lines", Cause: "tokens", files: repeated("main.tf", 30<<20, "", "\n")},
		{Name: "long heredoc", Cause: "tokens", files: repeated("main.tf", 15<<20, attribute+"<<E\n", "a\n", "E"+end)},
		{Name: "escapes", Cause: "tokens", files: repeated("main.tf", 15<<20, attribute+`"`, `$ `, `"`+end)},
		{Name: "brackets", Cause: nested, files: repeated("main.tf", deep, attribute, "[", "1", "]", end)},
		{Name: "open parentheses", Cause: nested, files: repeated("main.tf", deep, attribute, "(")},
		{Name: "blocks", Cause: nested, files: repeated("main.tf", deep, "", "a {\n", "", "}\n")},
		{Name: "templates", Cause: nested, files: repeated("main.tf", deep, attribute, `"${`, "1", `}"`, end)},
		{Name: "directives", Cause: nested, files: repeated("main.tf", deep, attribute+`"`, "%{if a}", "", "%{endif}", `"`+end)},
		{Name: "unary operators", Cause: nested, files: repeated("main.tf", deep, attribute, "!-", "a"+end)},
		{Name: "conditionals", Cause: nested, files: repeated("main.tf", deep, attribute, "a ? b : ", "c"+end)},
		{Name: "binary operators", Cause: "limit of 20000 operators", files: repeated("main.tf", deep, attribute, "1 + ", "1"+end)},
		{Name: "JSON arrays", Cause: nested, files: repeated("main.tf.json", deep, `{"locals":{"a":`, "[", "", "]", "}}")},
		{Name: "template in JSON", files: repeated("main.tf.json", deep, `{"module":{"m":{"source":"./x"}},"provider":{"aws":{"region":"${`, "(", "1", ")", `}"}}}`), Cause: "does not exist"},
		{Name: "test file", Cause: nested, files: repeated("main.tftest.hcl", deep, "a = ", "[")},
		{Name: "lock file", Cause: nested, files: repeated(".terraform.lock.hcl", deep, "a = ", "[")},
		{Name: "YAML", files: repeated("inventory.yml", deep, "plugin: cloud.terraform.terraform_provider\nproject_path: ", "[")},

		{Name: "UTF-16", Cause: "UTF-16", files: written("\xff\xfe#\x00\n\x00")},
		{Name: "binary", Cause: "binary data", files: repeated("main.tf", 1<<20, "\x7fELF", "\x00\x01\xfe")},
		{Name: "conflict", Cause: "merge-conflict markers", files: written("<<<<<<< ours\nlocals {}\n=======\n>>>>>>> theirs\n")},
		{Name: "Latin-1 comment", files: written("# caf\xe9\nlocals {}\n")},
		{Name: "many errors", Cause: "does not parse", files: repeated("main.tf", deep, "", "@ ~ `\n")},
		{Name: "named pipe", Cause: "not a regular file", create: func(path string) error { return syscall.Mkfifo(path, 0o644) }},
		{Name: "dangling link", Cause: "leads nowhere", create: func(path string) error { return os.Symlink("gone.tf", path) }},
		{Name: "link loop", Cause: "leads nowhere", create: func(path string) error { return os.Symlink("main.tf", path) }},
		{Name: "link to a directory", Cause: "not a regular file", create: func(path string) error { return os.Symlink("..", path) }},
		{Name: "directory loop", create: func(path string) error { return os.Symlink("..", filepath.Join(path, "..", "up")) }},
		{Name: "module loop", Cause: "call each other", files: func() cases.Tree {
			return cases.Tree{"main.tf": `module "in" { source = "./in" }`, "in/main.tf": `module "out" { source = "../" }`}
		}},

		{Name: "locals in a loop", files: evaluated("v0 = local.v1\nv1 = \"${local.v0}.\"")},
		{Name: "long chain of locals", files: evaluated(numbered(2_000, "v%d = local.v%d\n"))},
		{Name: "doubling strings", files: evaluated(numbered(90, "v%[1]d = \"${local.v%[2]d}${local.v%[2]d}\"\n") + `v90 = "a"`)},
		{Name: "doubling lists", files: evaluated(numbered(90, "v%[1]d = [local.v%[2]d, local.v%[2]d]\n") + "v90 = 1")},
		{Name: "nested loops", files: evaluated("n = range(1000)\nv0 = jsonencode([for a in local.n : [for b in local.n : [for c in local.n : a]]])")},
		{Name: "huge numbers", files: evaluated(`v0 = "${1e999999999}${format("%999999999d", 1)}${pow(9, 9e9)}"`)},
		{Name: "template of itself", files: evaluated(`v0 = templatefile("t", {})`, "t", `${templatefile("t", {})}${templatefile("t", {})}`)},
		{Name: "YAML aliases", files: evaluated(`v0 = jsonencode(yamldecode(file("y")))`, "y", "a0: &a0 1\n"+numbered(60, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n"))},

		{Name: "many configurations", files: written(numbered(3_000, "provider \"aws\" {\n  alias  = \"a%[1]d\"\n  region = var.r%[2]d\n}\nresource \"aws_vpc\" \"v%[1]d\" { provider = aws.a%[1]d }\n"))},
		{Name: "many faults", Cause: "aws.a0", files: written(numbered(1_000, "resource \"aws_vpc\" \"v%[2]d\" { provider = \"aws.a%[1]d\" }\n"))},
		{Name: "many names", Cause: "hashicorp/n0", files: written(numbered(1_000, "resource \"n%d_vpc\" \"v%d\" {}\n"))},
		{Name: "many calls", files: func() cases.Tree {
			return cases.Tree{"main.tf": numbered(10_000, "module \"m%[1]d\" {\n  source = \"./in\"\n  id     = module.m%[2]d.id\n}\n"), "in/main.tf": "output \"id\" { value = var.id }\n"}
		}},
	}
}
