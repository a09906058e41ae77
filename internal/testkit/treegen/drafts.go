package treegen

import (
	"regexp"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// drafts are files with an error that has nothing to do with the rest of a root.
// Each is sound without its marked line, and uses a provider that no other file does.
var drafts = []string{
	`resource "tls_thing" "draft" {
  provider = tls.missing # unrelated error
}
`,
	`provider "tls" {
  count = 2 # unrelated error
}
`,
	`provider "tls" {
  endpoint = tls_thing.draft.id # unrelated error
}

resource "tls_thing" "draft" {}
`,
	`locals {
  draft = = 1 # unrelated error
}
`,
}

var markedLine = regexp.MustCompile(`(?m)^.*# unrelated error\n`)

// WithoutUnrelatedErrors returns files of a Repository as they are once the errors in its drafts are mended.
func WithoutUnrelatedErrors(files cases.Tree) cases.Tree {
	mended := cases.Tree{}
	for name, text := range files {
		mended[name] = markedLine.ReplaceAllString(text, "")
	}
	return mended
}
