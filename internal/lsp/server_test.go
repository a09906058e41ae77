package lsp

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/rules"
)

func TestTheServerLeavesFormattingAndTheRestToOthers(t *testing.T) {
	e := connect(t, t.TempDir(), newServer(unhurried))
	same(t, []int64{e.refusal("textDocument/hover", object{})}, codeNotInitialized)
	offered := ask[struct{ Capabilities object }](e, "initialize", object{"capabilities": object{}}).Capabilities
	same(t, slices.Sorted(maps.Keys(offered)), "codeActionProvider", "completionProvider", "definitionProvider",
		"executeCommandProvider", "hoverProvider", "positionEncoding", "referencesProvider", "renameProvider", "textDocumentSync", "workspace")
	same(t, []int64{e.refusal("textDocument/formatting", object{}), e.refusal("shutdown", nil), e.refusal("textDocument/hover", object{})},
		jsonrpc2.CodeMethodNotFound, 0, jsonrpc2.CodeInvalidRequest)
}

func TestOddRequestsGetAnAnswer(t *testing.T) {
	e := start(t, undeclared)
	e.open("app/main.tf")
	uris := []documentURI{e.uri("app/main.tf"), e.uri("gone/main.tf"), e.uri("app"), e.uri("app/notes.txt"), "untitled:1", "file:main.tf", "%", ""}
	for _, uri := range uris[1:] {
		e.notify("textDocument/didChange", object{"textDocument": object{"uri": uri}, "contentChanges": []object{{"text": ""}}})
		e.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": ""}})
	}
	for _, method := range []string{"hover", "definition", "completion", "codeAction"} {
		for _, uri := range uris {
			for _, at := range []position{{-1, -1}, {0, 1 << 40}, {1<<63 - 1, 0}} {
				ask[any](e, "textDocument/"+method, object{"textDocument": object{"uri": uri}, "position": at, "range": span{Start: at}})
			}
		}
		same(t, []int64{e.refusal("textDocument/"+method, object{"textDocument": 1})}, jsonrpc2.CodeInvalidParams)
	}
	e.expect(childsFault)
}

func frames(bodies ...string) (framed string) {
	for _, body := range bodies {
		framed += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return framed
}

// A script is a whole session's input, and what the server makes of it.
type script struct {
	io.Reader
	strings.Builder
}

func (*script) Close() error { return nil }

const (
	initializeMessage = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}`
	shutdownMessage   = `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`
	exitMessage       = `{"jsonrpc": "2.0", "method": "exit"}`
)

func TestAMessageThatIsNotJSONCostsNoOtherItsAnswer(t *testing.T) {
	s := &script{Reader: strings.NewReader(frames(initializeMessage, `{"id": 5, "meth`, `[]`, `{"id": {}, "method": "x"}`, shutdownMessage, exitMessage))}
	if err := Serve(s, unhurried); err != nil {
		t.Error(err)
	}
	contains(t, s.String(), `"serverInfo"`, `"id":2,"result":null`)
	same(t, []int{strings.Count(s.String(), `"error":{"code":-32700`), strings.Count(s.String(), `"id":null`)}, 3, 3)
}

func TestTheEndOfASessionSaysHowItCame(t *testing.T) {
	for input, want := range map[string]string{
		"":                                     ErrNoShutdown.Error(),
		frames(initializeMessage, exitMessage): ErrNoShutdown.Error(),
		"Content-Length: 2000000000\r\n\r\n{":  ErrNoShutdown.Error(),
		"Content-Length: -1\r\n\r\n":           "no valid Content-Length",
		"hello\n\n":                            "not the Language Server Protocol",
	} {
		contains(t, fmt.Sprint(Serve(&script{Reader: strings.NewReader(input)}, unhurried)), want)
	}
}

func TestARuleThatBreaksDownIsLoggedOnceAndCostsNoOtherFinding(t *testing.T) {
	s := newServer(unhurried)
	s.session = check.NewSession(&rules.Rule{Name: "tfwire_broken", Gravest: finding.Error, Check: func(*rules.Pass) { panic(errors.New("oops")) }})
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), s).initialize(modern)
	e.expectsFault = true
	e.expect(childsFault)
	e.set("modules/net/versions.tf", declaresOpenStack)
	e.expect()
	contains(t, e.log(), "tfwire_broken broke down: oops. This is a fault in tfwire")
	logged := regexp.MustCompile("window/logMessage .*broke down").FindAllString(e.log(), -1)
	same(t, []int{len(logged), strings.Count(e.log(), "window/showMessage")}, 1, 1)
}
