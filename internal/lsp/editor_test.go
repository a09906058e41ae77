package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// patience ends a test that would otherwise hang. Nothing is timed by it.
const patience = 2 * time.Minute

// object is a message as the protocol spells it, so that the server's own types are not taken on trust.
type initializeResult struct {
	Capabilities struct{ PositionEncoding encoding }
}

// modern is the capabilities of a client such as VS Code.
const modern = `{
	"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "delete"]}},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"codeAction": {"codeActionLiteralSupport": {}, "isPreferredSupport": true},
		"publishDiagnostics": {"relatedInformation": true, "versionSupport": true, "codeDescriptionSupport": true}
	}
}`

// basic is the least with which a client gets code actions.
const basic = `{"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}`

// An editor is a client with a server of its own. Files are named from the top of its workspace.
type editor struct {
	testing.TB
	dir     string
	conn    *jsonrpc2.Conn
	buffers map[string]*buffer
	inBytes bool
	// expectsFault is set by a test that makes the server break down.
	expectsFault bool

	mutex sync.Mutex
	shown map[string]publishParams
	// heard holds every other message of the server, as its method and its parameters.
	heard []string
	news  chan struct{}
}

type buffer struct {
	text    string
	version int
}

// unhurried looks at the disk only when it is told to.
var unhurried = Options{Poll: time.Hour}

func start(t testing.TB, archive string) *editor {
	return connect(t, cases.Unpack(t, cases.ParseTree(archive)), newServer(unhurried)).initialize(modern)
}

func connect(t testing.TB, dir string, s *server) *editor {
	near, far := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = s.serve(far) })
	return connectThrough(t, dir, near, serving.Wait)
}

// connectThrough returns the client of a server that ends when the stream is closed.
func connectThrough(t testing.TB, dir string, stream io.ReadWriteCloser, awaitEnd func()) *editor {
	e := &editor{TB: t, dir: dir, buffers: map[string]*buffer{}, shown: map[string]publishParams{}, news: make(chan struct{}, 1)}
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() {
		_ = e.conn.Close()
		awaitEnd()
		if heard := e.log(); strings.Contains(heard, "broke down") != e.expectsFault {
			t.Errorf("the server said:\n%s", heard)
		}
	})
	return e
}

func (e *editor) initialize(capabilities string) *editor {
	e.Helper()
	result := ask[initializeResult](e, "initialize", object{"rootUri": uriOf(e.dir), "capabilities": json.RawMessage(capabilities)})
	e.inBytes = result.Capabilities.PositionEncoding == "utf-8"
	e.notify("initialized", object{})
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var params publishParams
	if r.Method == "textDocument/publishDiagnostics" && json.Unmarshal(*r.Params, &params) == nil {
		e.shown[e.name(params.URI)] = params
	} else {
		e.heard = append(e.heard, r.Method+" "+string(*r.Params))
	}
	select {
	case e.news <- struct{}{}:
	default:
	}
}

func (e *editor) log() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return strings.Join(e.heard, "\n")
}

func (e *editor) published(name string) publishParams {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.shown[name]
}

func (e *editor) path(name string) string { return filepath.Join(e.dir, filepath.FromSlash(name)) }

func (e *editor) uri(name string) documentURI { return uriOf(e.path(name)) }

func (e *editor) name(uri documentURI) string {
	path, _ := pathOf(uri)
	return filepath.ToSlash(strings.TrimPrefix(path, e.dir+string(filepath.Separator)))
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) notify(method string, params any) {
	e.Helper()
	e.must(e.conn.Notify(context.Background(), method, params))
}

func (e *editor) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return e.conn.Call(ctx, method, params, result)
}

func ask[Result any](e *editor, method string, params any) (result Result) {
	e.Helper()
	e.must(e.call(method, params, &result))
	return result
}

// refusal returns the code of the error with which the server answers, or 0.
func (e *editor) refusal(method string, params any) int64 {
	if refused, ok := errors.AsType[*jsonrpc2.Error](e.call(method, params, nil)); ok {
		return refused.Code
	}
	return 0
}

// text returns a file as the user sees it.
func (e *editor) text(name string) string {
	if open := e.buffers[name]; open != nil {
		return open.text
	}
	saved, _ := os.ReadFile(e.path(name)) // a new file is empty
	return string(saved)
}

func (e *editor) open(names ...string) {
	for _, name := range names {
		if e.buffers[name] == nil {
			e.buffers[name] = &buffer{e.text(name), 1}
			e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "version": 1, "text": e.text(name)}})
		}
	}
}

func (e *editor) close(name string) {
	delete(e.buffers, name)
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.uri(name)}})
}

// set changes a file without saving it.
func (e *editor) set(name, text string) {
	e.open(name)
	open := e.buffers[name]
	open.text, open.version = text, open.version+1
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": open.version}, "contentChanges": []object{{"text": text}}})
}

func (e *editor) replace(name, old, replacement string) {
	e.Helper()
	e.find(name, old)
	e.set(name, strings.Replace(e.text(name), old, replacement, 1))
}

// save writes a file behind the editor's back.
func (e *editor) save(name, text string) { cases.WriteTree(e, e.dir, cases.Tree{name: text}) }

func (e *editor) announceDisk() {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
}

// find returns the position of some words in a file, or that of the ‸ in them.
func (e *editor) find(name, words string) position {
	e.Helper()
	lead, _, hasCursor := strings.Cut(words, "‸")
	before, _, found := strings.Cut(e.text(name), strings.Replace(words, "‸", "", 1))
	if !found {
		e.Fatalf("%s lacks %q:\n%s", name, words, e.text(name))
	}
	if hasCursor {
		before += lead
	}
	line := before[strings.LastIndex(before, "\n")+1:]
	if e.inBytes {
		return position{strings.Count(before, "\n"), len(line)}
	}
	return position{strings.Count(before, "\n"), len(utf16.Encode([]rune(line)))}
}

func (e *editor) offset(text string, at position) int {
	lines := strings.SplitAfter(text, "\n")
	before := len(strings.Join(lines[:at.Line], ""))
	if e.inBytes {
		return before + at.Character
	}
	return before + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
}

// quote returns a location as its file and the text there.
func (e *editor) quote(at location) string {
	text := e.text(e.name(at.URI))
	return e.name(at.URI) + ": " + text[e.offset(text, at.Range.Start):e.offset(text, at.Range.End)]
}

func (e *editor) at(name, words string) object {
	e.Helper()
	e.open(name)
	return object{"textDocument": object{"uri": e.uri(name)}, "position": e.find(name, words)}
}

func (e *editor) await(holds func() bool) bool {
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for !holds() {
		select {
		case <-e.news:
		case <-timeout.C:
			return false
		}
	}
	return true
}

// problems lists the diagnostics of all files as FILE:LINE CODE.
func (e *editor) problems() (list []string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, name := range slices.Sorted(maps.Keys(e.shown)) {
		for _, d := range e.shown[name].Diagnostics {
			list = append(list, fmt.Sprintf("%s:%d %s", name, d.Range.Start.Line+1, cmp.Or(strings.TrimPrefix(d.Code, "tfwire_"), "settings")))
		}
	}
	return list
}

// expect waits for just these problems.
func (e *editor) expect(want ...string) {
	e.Helper()
	arrived := func() bool { return slices.Equal(e.problems(), want) }
	// The answer to any request comes after the rest of the diagnostics.
	if !e.await(arrived) || e.refusal("$/none", nil) == 0 || !arrived() {
		e.Fatalf("got %q, want %q", e.problems(), want)
	}
}

func (e *editor) actions(name, words string, only ...string) []codeAction {
	e.Helper()
	e.open(name)
	at := e.find(name, words)
	return ask[[]codeAction](e, "textDocument/codeAction", object{
		"textDocument": object{"uri": e.uri(name)}, "range": span{at, at}, "context": object{"diagnostics": []object{}, "only": only},
	})
}

// choose applies the action whose title has the words, as an editor does: to buffers, without saving.
func (e *editor) choose(actions []codeAction, words string) codeAction {
	e.Helper()
	i := slices.IndexFunc(actions, func(a codeAction) bool { return strings.Contains(a.Title, words) })
	if i < 0 {
		e.Fatalf("no %q among %q", words, titles(actions))
	}
	if edit := actions[i].Edit; edit != nil {
		for uri, edits := range edit.Changes {
			e.apply(e.name(uri), edits)
		}
		for _, change := range edit.DocumentChanges {
			e.applyChange(change)
		}
	}
	if command := actions[i].Command; command != nil {
		e.must(e.call("workspace/executeCommand", object{"command": command.Command, "arguments": command.Arguments}, nil))
	}
	return actions[i]
}

func (e *editor) applyChange(change documentChange) {
	switch change.Kind {
	case "create":
		e.save(e.name(change.URI), "")
	default:
		name, version := e.name(change.TextDocument.URI), change.TextDocument.Version
		if open := e.buffers[name]; (open == nil) != (version == nil) || open != nil && open.version != *version {
			e.Fatalf("the edit of %s is for another version", name)
		}
		e.apply(name, change.Edits)
	}
}

func (e *editor) apply(name string, edits []textEdit) {
	text := e.text(name)
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offset(text, edit.Range.Start)] + edit.NewText + text[e.offset(text, edit.Range.End):]
	}
	e.set(name, text)
}

func titles(actions []codeAction) (list []string) {
	for _, action := range actions {
		list = append(list, action.Title)
	}
	return list
}

func same[T comparable](t testing.TB, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func contains(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}
