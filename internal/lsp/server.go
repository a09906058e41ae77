// Package lsp is the language server. One goroutine does all the work but downloads, in the order of the client's messages.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/project"
)

// Options says where and how eagerly a server works.
type Options struct {
	// WorkDir bounds the search for callers outside Git, as it does on the command line. Its links are resolved.
	WorkDir string
	// Debounce is the pause in typing after which diagnostics are worked out.
	Debounce time.Duration
	// Poll is the least time between two looks at the disk and at the parent process.
	Poll time.Duration
}

type phase int

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	Options
	conn    *jsonrpc2.Conn
	inbox   *inbox
	methods map[string]method
	// request is the context of the message at hand. Slow work stops with its error once the client has cancelled it.
	request context.Context
	phase   phase
	client  clientCapabilities
	// parent is the process with which the server ends, or 0.
	parent int
	files  *files
	// folders has the workspace folders, with links resolved.
	folders map[documentURI]string

	session *check.Session
	// validSettings has what each settings file said when it last was valid.
	validSettings map[string]settings.Settings
	// latest is the last analysis; stale is set when something has changed since.
	latest *analysis
	stale  bool
	// typed is the document that has changed last, until its diagnostics are sent.
	typed *document
	// mask hides the credentials that any check of the current files has found.
	mask finding.Mask

	debounce *time.Timer
	// published has the diagnostics that the client shows. A nil entry forces them to be sent again.
	published     map[documentURI][]diagnostic
	shownFailures map[string]bool
	// offered has the changes behind the latest commands, by number; see offerWrite.
	offered     map[int]offeredWrite
	lastOffered int
	fetches     fetches
}

// ErrNoShutdown says that the client left without asking for a shutdown first.
var ErrNoShutdown = errors.New("the client left without a shutdown")

// Serve speaks the protocol until the client leaves, its process ends, or it sends something without a valid header.
func Serve(raw io.ReadWriteCloser, options Options) error { return newServer(options).serve(raw) }

func newServer(options Options) *server {
	s := &server{
		Options: options, inbox: newInbox(), files: &files{encoding: utf16Units, spelt: map[string]string{}},
		folders: map[documentURI]string{},
		session: check.NewSession(), validSettings: map[string]settings.Settings{}, stale: true,
		debounce: time.NewTimer(0), published: map[documentURI][]diagnostic{}, shownFailures: map[string]bool{},
		offered: map[int]offeredWrite{},
	}
	s.fetches.ended = make(chan fetchEnd, 1)
	s.debounce.Stop()
	s.methods = s.allMethods()
	return s
}

func (s *server) serve(raw io.ReadWriteCloser) error {
	in, stream := s.inbox.waiting, newStream(raw)
	s.conn = jsonrpc2.NewConn(context.Background(), stream, s.inbox)
	defer func() { _ = s.conn.Close() }()
	poll := time.NewTimer(s.Poll)
	defer poll.Stop()
	defer s.fetches.stop()
	for {
		select {
		case request := <-in:
			if request.Method == "exit" {
				return s.exitError()
			}
			s.handle(request)
		case <-s.debounce.C:
			if len(in) > 0 {
				s.debounce.Reset(s.Debounce)
			} else if s.phase == running {
				_ = s.catchPanic("the check", s.publish)
			}
		case end := <-s.fetches.ended:
			s.endFetch(end)
		case <-poll.C:
			// The input does not end with the editor if another process has inherited the pipe.
			if s.parent != 0 && !isRunning(s.parent) {
				return s.exitError()
			}
			// However large the workspace, looking at the disk takes a small share of the time.
			const idleShare = 50
			start := time.Now()
			_ = s.catchPanic("watching the disk", s.lookAtDisk)
			poll.Reset(max(s.Poll, idleShare*time.Since(start)))
		case err := <-stream.ended:
			for len(in) > 0 {
				s.handle(<-in)
			}
			return cmp.Or(err, s.exitError())
		}
	}
}

func (s *server) exitError() error {
	if s.phase != shutDown {
		return ErrNoShutdown
	}
	return nil
}

// changed schedules new diagnostics for the next pause in the changes.
func (s *server) changed() {
	s.stale = true
	s.debounce.Reset(s.Debounce)
}

// lookAtDisk notices what other programs have done to the files and the settings.
func (s *server) lookAtDisk() {
	if s.session.Refresh() {
		s.changed()
	}
}

// catchPanic turns a panic into an error, and tells the user of it.
func (s *server) catchPanic(work string, do func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			const format = "%s broke down: %v. This is a fault in tfwire %s, not in your files"
			err = errors.New(s.mask.Text(fmt.Sprintf(format, work, cause, project.Version())))
			if s.showFailure(err.Error()) {
				s.notify("window/logMessage", messageParams{messageError, string(debug.Stack())})
			}
		}
	}()
	do()
	return nil
}

// showFailure shows and logs a failure, unless it was shown before. It reports whether the failure is new.
func (s *server) showFailure(failure string) bool {
	if s.shownFailures[failure] {
		return false
	}
	s.shownFailures[failure] = true
	message := messageParams{messageError, project.Name + ": " + report.Escape(s.mask.Text(failure))}
	s.notify("window/logMessage", message)
	s.notify("window/showMessage", message)
	return true
}

// logOnce writes a message to the editor's log of the server, unless it has done so before.
func (s *server) logOnce(message string) {
	if !s.shownFailures[message] {
		s.shownFailures[message] = true
		s.notify("window/logMessage", messageParams{messageInfo, project.Name + ": " + report.Escape(message)})
	}
}

// notify drops the error: a connection that is broken ends the loop anyway.
func (s *server) notify(name string, params any) {
	_ = s.conn.Notify(context.Background(), name, params)
}
