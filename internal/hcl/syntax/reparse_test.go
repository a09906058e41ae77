package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/text"
)

const editedFile = `# A comment.
top = 1
terraform {
  required_providers {
    aws    = { source = "hashicorp/aws" }
    google = {
      source = "hashicorp/google" # é
    }
  }
}
provider "aws" { alias = "west" }
/* one
two */ locals {
  a = <<-EOT
    b = 2
    ${local.c}
  EOT
  /* three
  */ c = [
    1,
  ]
  d = "x" // four
}

resource "aws_vpc" "a" {
  provider = aws.west
  inner {
    e = (1 +
    2)
  }
  f = 1
}
last = true`

func everyRange(b *Body) string {
	var out strings.Builder
	for _, a := range b.Attributes {
		fmt.Fprintln(&out, a.Name, a.NameRange, a.Value.Range, rangeIn(a.NameRange.File, a.Value.Node().Range()))
	}
	for _, block := range b.Blocks {
		fmt.Fprintln(&out, block.Type, block.Labels, block.Header, block.Braces, block.Property, "{\n"+everyRange(&block.Body)+"}")
	}
	return out.String()
}

// reparsed holds Reparse against Parse.
func reparsed(t *testing.T, earlier *Document, content string) *Document {
	file := &text.File{Bytes: []byte(content)}
	got, want := earlier.Reparse(file), Parse(file, Native)
	if fmt.Sprint(got.Fault) != fmt.Sprint(want.Fault) || everyRange(&got.Body) != everyRange(&want.Body) {
		t.Fatalf("from %q\nto %q\ngot %v\n%s\nwant %v\n%s", earlier.File.Bytes, content, got.Fault, everyRange(&got.Body), want.Fault, everyRange(&want.Body))
	}
	return got
}

func TestReparsingAfterAnyEditGivesWhatParsingDoes(t *testing.T) {
	typed := []string{
		"", "", "x", " ", "\n", "\r\n", "#", "/*", "*/", "{", "}", "(", `"`, "${", "<<EOT\n", "EOT\n", text.BOM, "\xff",
		"f = 2\n", "aws = {}\n", "g = 3\n", "new {\n}\n", "}\nnext {\n",
	}
	random, sound := rand.New(rand.NewPCG(1, 2)), 0
	for _, first := range []string{editedFile, text.BOM + strings.ReplaceAll(editedFile, "\n", "\r\n"), ""} {
		var earlier *Document
		for round := range 800 {
			if round%20 == 0 {
				earlier = Parse(&text.File{Bytes: []byte(first)}, Native)
			}
			old := string(earlier.File.Bytes)
			start := random.IntN(len(old) + 1)
			if random.IntN(2) == 0 {
				start = strings.LastIndex(old[:start], "\n") + 1
			}
			end := min(start+random.IntN(2)*random.IntN(40), len(old))
			if got := reparsed(t, earlier, old[:start]+typed[random.IntN(len(typed))]+old[end:]); got.Fault == nil {
				earlier, sound = got, sound+1
			}
		}
	}
	if sound < 500 {
		t.Errorf("only %d texts parsed", sound)
	}
}

func TestOnlyTheItemThatChangedIsReadAgain(t *testing.T) {
	doc := Parse(&text.File{Bytes: []byte(editedFile)}, Native)
	part, path := doc.partAround(changedRange(doc.File, []byte(strings.Replace(editedFile, "2)", "25)", 1))))
	if part.Text() != "    e = (1 +\n    2)\n" || len(path) != 2 {
		t.Errorf("got %q in %v", part.Text(), path)
	}
}

func FuzzReparse(f *testing.F) {
	f.Add(editedFile, uint(40), uint(3), "x = 1\n")
	f.Fuzz(func(t *testing.T, old string, at, removed uint, typed string) {
		start := int(at % uint(len(old)+1))
		end := start + int(removed%uint(len(old)-start+1))
		reparsed(t, Parse(&text.File{Bytes: []byte(old)}, Native), old[:start]+typed+old[end:])
	})
}
