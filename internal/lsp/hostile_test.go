//go:build unix

package lsp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/hostile"
)

func TestBadInputIsNamedAndTheServerGoesOn(t *testing.T) {
	if testing.Short() {
		t.Skip("writes large files")
	}
	for _, input := range hostile.All() {
		t.Run(input.Name, func(t *testing.T) {
			e := connect(t, input.Unpack(t), newServer(unhurried)).initialize(modern)
			// Files are published in order, so the bad ones have come by then.
			if !e.await(func() bool { return len(e.published(hostile.Sound).Diagnostics) > 0 }) {
				t.Fatal("the sound module is not reported")
			}
			var said strings.Builder
			for _, problem := range e.problems() {
				if name, _, _ := strings.Cut(problem, ":"); name != hostile.Sound && !strings.Contains(said.String(), name) {
					fmt.Fprintln(&said, name, e.published(name).Diagnostics)
				}
			}
			contains(t, said.String(), input.Cause)

			const name = "bad/main.tf"
			if info, err := os.Lstat(e.path(name)); err != nil || !info.Mode().IsRegular() || info.Size() > mostLexed {
				return
			}
			e.set(name, e.text(name)+"\n")
			at := position{1, 12}
			for _, method := range []string{"hover", "definition", "completion", "codeAction"} {
				ask[any](e, "textDocument/"+method, object{"textDocument": object{"uri": e.uri(name)}, "position": at, "range": span{at, at}})
			}
		})
	}
}
