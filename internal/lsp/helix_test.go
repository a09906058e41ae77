package lsp

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A terminal has Helix running in it.
type terminal struct {
	*testing.T
	*os.File
}

func helix(t *testing.T, dir, file string) terminal {
	command, _ := asDocumented(t, "hx", "toml", "helix/languages.toml")
	command.Args, command.Dir = append(command.Args, file), dir
	screen, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { _ = command.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = command.Process.Kill()
		_ = command.Wait()
		_ = screen.Close()
	})
	return terminal{t, screen}
}

var escapeSequence = regexp.MustCompile("\x1b\\[[^@-~]*[@-~]")

// await reads until Helix draws a word.
func (term terminal) await(word string) {
	term.Helper()
	var drawn []byte
	chunk := make([]byte, 1<<16)
	for !bytes.Contains(escapeSequence.ReplaceAll(drawn, nil), []byte(word)) {
		n, err := term.Read(chunk)
		if err != nil {
			term.Fatalf("Helix has not drawn %q (%v):\n%s", word, err, escapeSequence.ReplaceAll(drawn, nil))
		}
		// Helix asks what kind of terminal this is, and would wait two seconds for the answer.
		if bytes.Contains(chunk[:n], []byte("\x1b[c")) {
			term.press("\x1b[?62c")
		}
		drawn = append(drawn, chunk[:n]...)
	}
}

func (term terminal) press(keys string) {
	if _, err := term.WriteString(keys); err != nil {
		term.Fatal(err)
	}
}

func TestRealHelixAppliesTheFixInATofuFile(t *testing.T) {
	dir := cases.Unpack(t, cases.ParseTree(strings.ReplaceAll(undeclared, "main.tf", "main.tofu")))
	term := helix(t, dir, "modules/net/main.tofu:1:12")
	term.await("tfwire_implicit_namespace")
	term.press(" a")
	term.await("Declare")
	term.press("\r:write-quit-all\r")
	_, _ = io.Copy(io.Discard, term.File) // it ends with Helix
	var all string
	for name, content := range cases.ReadTree(t, dir) {
		if strings.HasPrefix(name, "modules/net/") {
			all += content
		}
	}
	contains(t, all, `source = "terraform-provider-openstack/openstack"`)
}

func TestRealHelixStartsTheServerForEachKindOfFile(t *testing.T) {
	dir := cases.Unpack(t, cases.ParseTree(brokenFiles()))
	for _, name := range kindsOfFile {
		t.Run(name, func(t *testing.T) { helix(t, dir, name).await("tfwire_syntax") })
	}
}
