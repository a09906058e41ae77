package lsp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/fetched"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
	"github.com/tfwire/tfwire/rules"
)

// fetchCommand runs tfwire fetch. The server uses the network for nothing else, and never unasked.
const fetchCommand = project.Name + ".fetch"

// fetches is the state of the action. One fetch runs at a time, beside the server's other work.
type fetches struct {
	// forbidden is set by an editor that does not trust the workspace, whose sources choose the hosts to contact.
	forbidden bool
	// offered holds what each command on offer would fetch. Its argument is an index, so a client can ask for nothing else.
	offered []fetchOffer
	// cancel is nil unless a fetch is running.
	cancel  context.CancelFunc
	running sync.WaitGroup
	ended   chan fetchEnd
}

// A fetchOffer is for one file, or for the whole scope in a repository if the path is "".
type fetchOffer struct{ repository, path string }

type fetchEnd struct {
	result *fetch.Result
	err    error
}

// fetch offers the action on a call whose module, or one below it, is not seen. In a unit's file it does so anywhere.
func (o *offer) fetch(doc *document, selection text.Range) {
	var here, elsewhere bool
	for _, skipped := range o.run.result.Skipped {
		if skipped.Kind == finding.SkippedRemote {
			here, elsewhere = here || skipped.Path == doc.file.Path, elsewhere || skipped.Path != doc.file.Path
		}
	}
	if !here || o.server.fetches.forbidden || !o.isOnRemoteCall(doc, selection) {
		return
	}
	add := func(title, path string) {
		f, wanted := &o.server.fetches, fetchOffer{o.run.repository, path}
		if !slices.Contains(f.offered, wanted) {
			f.offered = append(f.offered, wanted)
		}
		run := &command{Title: title, Command: fetchCommand, Arguments: []int{slices.Index(f.offered, wanted)}}
		o.actions = append(o.actions, codeAction{Title: title, Kind: quickFix, Command: run})
	}
	add("Fetch the remote modules that are called here, so that tfwire can check them", doc.path)
	if elsewhere {
		add("Fetch all remote modules of the workspace", "")
	}
}

func (o *offer) isOnRemoteCall(doc *document, selection text.Range) bool {
	hasCalls := false
	for call := range o.run.result.Graph.Calls() {
		if block := call.Block.Range(); block.File.Path == doc.file.Path {
			hasCalls = true
			if block.Touches(selection) && call.Link.Dir == "" {
				return true
			}
		}
	}
	return !hasCalls
}

// startFetch returns at once, since a download may take minutes.
func (s *server) startFetch(arguments []int) error {
	f := &s.fetches
	if f.cancel != nil {
		return errors.New("a fetch is running; ask again when it is done")
	}
	if len(arguments) != 1 || arguments[0] < 0 || arguments[0] >= len(f.offered) {
		return errors.New("this fetch is not on offer; ask for the code actions again")
	}
	cache, err := modulecache.Default()
	if err != nil {
		return err
	}
	wanted := f.offered[arguments[0]]
	request := check.Request{WorkDir: wanted.repository, ReadSettings: settings.ReaderFor(rules.Names()), Overlay: s.files.overlay()}
	for _, sc := range s.scopes() {
		if sc.repository == wanted.repository {
			request.Paths = sc.paths
		}
	}
	if wanted.path != "" {
		request.Paths = []string{wanted.path}
	}
	ctx, cancel := context.WithCancel(context.Background())
	f.cancel = cancel
	s.tell(messageInfo, "fetching remote modules")
	f.running.Go(func() {
		result, err := fetch.Run(ctx, request, fetch.Options{Cache: cache})
		f.ended <- fetchEnd{result, err}
	})
	return nil
}

// endFetch tells the user what came of a fetch, and checks again.
func (s *server) endFetch(end fetchEnd) {
	s.fetches.cancel()
	s.fetches.cancel = nil
	s.lookAtDisk()
	if end.err != nil {
		s.tell(messageError, "cannot fetch: "+end.err.Error())
		return
	}
	kind, message := messageInfo, fetched.Counts(end.result)
	for i, module := range end.result.With(fetch.Failed) {
		cause := fetched.Name(module) + ": " + module.Cause
		if i == 0 {
			kind, message = messageWarning, message+" "+cause
		}
		s.notify("window/logMessage", messageParams{messageWarning, project.Name + ": " + report.Escape(s.mask.Text(cause))})
	}
	s.tell(kind, message)
}

// stop interrupts a fetch, and waits until its programs have ended.
func (f *fetches) stop() {
	if f.cancel != nil {
		f.cancel()
	}
	f.running.Wait()
}

func (s *server) tell(kind int, message string) {
	s.notify("window/showMessage", messageParams{kind, project.Name + ": " + report.Escape(s.mask.Text(message))})
}
