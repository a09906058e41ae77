package lsp

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/rules"
)

// dispatch sends a request, and returns a function that waits for the code of its error, or 0.
func (e *editor) dispatch(id jsonrpc2.ID, method string, params any) func() int64 {
	waiter, err := e.conn.DispatchCall(context.Background(), method, params, jsonrpc2.PickID(id))
	e.must(err)
	return func() int64 {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		err := waiter.Wait(ctx, nil)
		if refused, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			return refused.Code
		}
		e.must(err)
		return 0
	}
}

func TestACancelledRequestStopsOrNeverStartsAndCostsNoOtherItsAnswer(t *testing.T) {
	var checks atomic.Int32
	begun, goOn := make(chan struct{}), make(chan struct{})
	s := newServer(Options{Debounce: time.Hour, Poll: time.Hour})
	s.session = check.NewSession(&rules.Rule{Name: "tfwire_slow", Gravest: finding.Error, Check: func(*rules.Pass) {
		if checks.Add(1) == 1 {
			close(begun)
			<-goOn
		}
	}})
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), s).initialize(modern)
	at := e.at("modules/net/main.tf", "openstack")
	ids := []jsonrpc2.ID{{Num: 100}, {Str: "101", IsString: true}, {Num: 101}}
	running := e.dispatch(ids[0], "textDocument/codeAction", at)
	<-begun
	waiting, wanted := e.dispatch(ids[1], "textDocument/hover", at), e.dispatch(ids[2], "textDocument/hover", at)
	// The pipe has no buffer, so the first two have been handled when the last is sent.
	for _, params := range []any{object{"id": ids[0]}, object{"id": ids[1]}, object{"id": 7}, object{"id": object{}}, object{}, nil} {
		e.notify("$/cancelRequest", params)
	}
	close(goOn)
	same(t, []int64{running(), waiting(), wanted()}, codeCancelled, codeCancelled, 0)
	same(t, []int{len(s.latest.repairs), len(s.inbox.cancels)}, 0, 0)
	contains(t, titles(e.actions("modules/net/main.tf", "openstack"))[0], "Declare")
}

func TestTheServerEndsWithItsParentUnlessItNeverSawIt(t *testing.T) {
	// The parent is this test binary again, which waits for the end of its input.
	if os.Getenv("BE_THE_PARENT") != "" {
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "BE_THE_PARENT=1")
	input, err := parent.StdinPipe()
	if err := errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	serve := func() *editor {
		e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(Options{Poll: time.Millisecond}))
		ask[any](e, "initialize", object{"processId": parent.Process.Pid, "rootUri": uriOf(e.dir)})
		e.notify("initialized", object{})
		e.expect(childsFault)
		// Only a poll can notice this, so the server has outlived one.
		e.save("modules/net/versions.tf", declaresOpenStack)
		e.expect()
		return e
	}
	e := serve()
	e.must(errors.Join(input.Close(), parent.Wait()))
	select {
	case <-e.conn.DisconnectNotify():
	case <-time.After(patience):
		t.Error("the server outlives its parent")
	}
	serve()
}

func TestAClientGetsOnlyWhatItsCapabilitiesAllow(t *testing.T) {
	const child = "modules/net/main.tf"
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared+pinsTerraform)), newServer(unhurried)).initialize(basic)
	e.open(child)
	e.expect(childsFault)
	shown, fix := e.published(child), e.actions(child, "openstack")[0]
	for _, d := range []diagnostic{shown.Diagnostics[0], fix.Diagnostics[0]} {
		if d.RelatedInformation != nil || d.CodeDescription.Href != "" {
			t.Errorf("got %+v", d)
		}
		contains(t, d.Message, "\n../../app/main.tf:3: ")
	}
	if shown.Version != nil || fix.IsPreferred || strings.Contains(e.log(), "registerCapability") {
		t.Errorf("got %+v, %+v and %q", shown, fix, e.log())
	}

	e = connect(t, e.dir, newServer(unhurried)).initialize(`{"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}}`)
	same(t, titles(e.actions(child, "openstack")))
	contains(t, e.log(), "no fixes are offered")
	if got := ask[hover](e, "textDocument/hover", e.at(child, "openstack")).Contents; got.Kind != "plaintext" || strings.Contains(got.Value, "**") {
		t.Errorf("got %+v", got)
	}
}
