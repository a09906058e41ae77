package lsp

import (
	"errors"
	"slices"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// writeFilesCommand has the server create the files of an action, for a client that cannot,
// and show what the action leaves to do by hand.
const writeFilesCommand = project.Name + ".writeFiles"

// deliver turns changes into what the client can apply, and a command for the rest. Either may be nil.
func (s *server) deliver(repository string, changes []text.Change, byHand string) (*workspaceEdit, *command) {
	can := s.client.Workspace.WorkspaceEdit
	canCreate := can.DocumentChanges && slices.Contains(can.ResourceOperations, "create")
	edits := workspaceEdit{Changes: map[documentURI][]textEdit{}}
	var rest []text.Change
	for _, change := range changes {
		uri := s.files.uri(change.Path())
		switch {
		case change.Creates() && !canCreate:
			rest = append(rest, change)
		case can.DocumentChanges:
			if change.Creates() {
				edits.DocumentChanges = append(edits.DocumentChanges, documentChange{Kind: "create", URI: uri})
			}
			id := &versionedID{URI: uri}
			if doc := s.files.document(uri); doc != nil {
				id.Version = new(doc.version)
			}
			edits.DocumentChanges = append(edits.DocumentChanges, documentChange{TextDocument: id, Edits: s.textEdits(change)})
		default:
			edits.Changes[uri] = s.textEdits(change)
		}
	}
	if len(rest) == 0 && byHand == "" {
		return &edits, nil
	}
	write := s.offerWrite(offeredWrite{repository, rest, byHand})
	if len(rest) == len(changes) {
		return nil, write
	}
	return &edits, write
}

func (s *server) textEdits(change text.Change) []textEdit {
	edits := make([]textEdit, len(change.Edits))
	for i, e := range change.Edits {
		edits[i] = textEdit{Range: s.files.span(e.Range), NewText: e.Text}
	}
	return edits
}

type offeredWrite struct {
	repository string
	changes    []text.Change
	// byHand is shown once the fix is applied, unless it is "".
	byHand string
}

// offerWrite returns the command for a write. The command has only a number, so a client can make
// the server write nothing but what it offered.
func (s *server) offerWrite(write offeredWrite) *command {
	const mostKept = 64
	s.lastOffered++
	s.offered[s.lastOffered] = write
	delete(s.offered, s.lastOffered-mostKept)
	return &command{Title: "Write the files of a fix", Command: writeFilesCommand, Arguments: []int{s.lastOffered}}
}

func (s *server) executeCommand(params command) (*struct{}, error) {
	if params.Command == fetchCommand {
		return nil, s.startFetch(params.Arguments)
	}
	for _, number := range params.Arguments {
		if write, offered := s.offered[number]; offered && params.Command == writeFilesCommand {
			delete(s.offered, number)
			defer s.lookAtDisk()
			err := vfs.Write(write.repository, write.changes)
			if err == nil && write.byHand != "" {
				s.notify("window/showMessage", messageParams{messageWarning, write.byHand})
			}
			return nil, err
		}
	}
	return nil, errors.New("this fix is not on offer; ask for the code actions again")
}
