package tflint_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// An editor is a client of tflint --langserver.
type editor struct {
	*checkout
	conn *jsonrpc2.Conn
	// shown holds the diagnostics of each file as "FILE:LINE MESSAGE".
	shown map[string][]string
}

func (c *checkout) edit() *editor {
	cmd := c.command(tools.Need(c, "tflint"), "--langserver")
	var pipes struct {
		io.Reader
		io.WriteCloser
	}
	var err error
	if pipes.WriteCloser, err = cmd.StdinPipe(); err == nil {
		pipes.Reader, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		c.Fatal(err)
	}
	e := &editor{checkout: c, shown: map[string][]string{}}
	e.conn = jsonrpc2.NewConn(c.Context(), jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), e)
	// Only a server that ends by itself takes its plugins with it.
	cmd.Cancel = e.conn.Close
	c.Cleanup(func() { _ = cmd.Wait() })
	e.wait()
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var published struct {
		URI         string
		Diagnostics []struct {
			Message string
			Range   struct{ Start struct{ Line int } }
		}
	}
	if err := json.Unmarshal(*request.Params, &published); err != nil {
		e.Error(err)
	}
	name := strings.TrimPrefix(published.URI, "file://"+filepath.ToSlash(e.dir)+"/")
	e.shown[name] = nil
	for _, d := range published.Diagnostics {
		e.shown[name] = append(e.shown[name], fmt.Sprintf("%s:%d %s", name, d.Range.Start.Line+1, d.Message))
	}
}

// wait returns once the server has dealt with all that was sent: it takes one message at a time, and answers this one whenever asked.
func (e *editor) wait() {
	if err := e.conn.Call(e.Context(), "initialize", struct{}{}, nil); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) send(method, params string) {
	if err := e.conn.Notify(e.Context(), method, json.RawMessage(params)); err != nil {
		e.Fatal(err)
	}
	e.wait()
}

func (e *editor) uri(name string) string {
	return "file://" + filepath.ToSlash(filepath.Join(e.dir, name))
}

func (e *editor) open(name string) {
	e.send("textDocument/didOpen", fmt.Sprintf(`{"textDocument": {"uri": %q, "text": %q}}`, e.uri(name), e.tree()[name]))
}

func (e *editor) change(name, text string) {
	e.send("textDocument/didChange", fmt.Sprintf(`{"textDocument": {"uri": %q}, "contentChanges": [{"text": %q}]}`, e.uri(name), text))
}

// expect wants one diagnostic that starts with each text, in order.
func (e *editor) expect(want ...string) {
	e.Helper()
	var got []string
	for _, diagnostics := range e.shown {
		got = append(got, diagnostics...)
	}
	slices.Sort(got)
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		e.Fatalf("got  %q\nwant %q", got, want)
	}
}

const (
	shownInRoot  = "env/main.tf:2 the reference aws.west is in quotes"
	shownInChild = `modules/web/main.tf:1 "openstack" means hashicorp/openstack`
)

func TestLangserverFollowsUnsavedTextAndTheDisk(t *testing.T) {
	t.Parallel()
	e := open(t, alone, estate).edit()
	e.open("env/main.tf")
	e.expect(shownInRoot, shownInChild)
	e.change("env/main.tf", usesWest+west+calls("../modules/web"))
	e.expect(shownInChild)

	e.open("modules/web/main.tf")
	e.expect(shownInChild)
	e.change("modules/web/main.tf", uses+declares)
	e.expect()
	e.change("modules/web/main.tf", uses)
	e.expect(shownInChild)
	e.write(cases.Tree{"modules/web/versions.tf": declares})
	e.change("modules/web/main.tf", uses)
	e.expect()
}

// tflint keeps open files by base name, and passes them off as files of whichever directory it inspects.
func TestLangserverKeepsEachDirectoryItsOwnFiles(t *testing.T) {
	t.Parallel()
	e := open(t, alone, estate).edit()
	e.open("env/versions.tf")
	e.open("modules/web/main.tf")
	e.expect(shownInChild)
	e.change("env/versions.tf", declares+"\n")
	e.expect(shownInRoot, shownInChild)
}

func TestLangserverShowsBadSettingsInTheirFile(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	e := open(t, alone, cases.Tree{"main.tf": "", ".tfwire.hcl": "\npresets = \"all\"\n"}).edit()
	e.open("main.tf")
	e.expect(`.tfwire.hcl:2 unknown setting "presets"`)
}
