package lsp

import (
	"fmt"
	"maps"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/rules"
)

// Clients of both kinds take turns, since the edits reach them in different forms.
func TestTheQuickFixOfEachCaseLeavesTheTextThatTheCommandLineWould(t *testing.T) {
	for i, c := range cases.All(t) {
		if c.Quiet() || !c.Fixable || c.Engine == cases.OpenTofu {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			files := cases.Tree{settings.FileName: fmt.Sprintf("engine = %q\n", c.Engine.Flag())}
			maps.Copy(files, c.Files)
			dir := cases.Unpack(t, files)
			var first *finding.Finding
			repair, err := check.NewSession().Fix(check.Request{WorkDir: dir, Paths: []string{dir}, ReadSettings: settings.ReaderFor(rules.Names())}, check.FixOptions{Unsafe: true, Only: func(f finding.Finding) bool {
				if first == nil {
					first = &f
				}
				return f.Rule == first.Rule && f.Subject == first.Subject && f.Range == first.Range
			}})
			if err != nil || len(repair.Changes) == 0 {
				t.Fatal("nothing is fixed:", err)
			}

			e := connect(t, dir, newServer(unhurried)).initialize([]string{modern, basic}[i/2%2])
			name := e.name(uriOf(first.Range.File.Path))
			e.open(name)
			at := e.find(name, e.text(name)[:first.Range.Start]+"‸")
			actions := ask[[]codeAction](e, "textDocument/codeAction", object{"textDocument": object{"uri": e.uri(name)}, "range": span{at, at}})
			e.choose(actions, first.Fix.Title[1:])
			for _, change := range repair.Changes {
				if got := e.text(e.name(uriOf(change.Path()))); got != string(change.After()) {
					t.Errorf("%s is\n%s\nwant\n%s", change.Path(), got, change.After())
				}
			}
		})
	}
}
