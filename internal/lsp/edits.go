package lsp

import (
	"errors"
	"slices"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// writeFilesCommand has the server create or delete the files of an action, for a client that cannot.
const writeFilesCommand = project.Name + ".writeFiles"

// deliver turns changes into what the client can apply, and a command for the rest. Either may be nil.
func (s *server) deliver(repository string, changes []text.Change) (*workspaceEdit, *command) {
	can := s.client.Workspace.WorkspaceEdit
	var edits workspaceEdit
	var rest []text.Change
	for _, change := range changes {
		uri, operation := s.files.uri(change.Path()), operationOf(change)
		switch {
		case operation != "" && (!can.DocumentChanges || !slices.Contains(can.ResourceOperations, operation)):
			rest = append(rest, change)
			continue
		case operation != "":
			edits.DocumentChanges = append(edits.DocumentChanges, documentChange{Kind: operation, URI: uri})
		}
		switch {
		case change.Deletes():
		case can.DocumentChanges:
			id := &versionedID{URI: uri}
			if doc := s.files.documents[uri]; doc != nil {
				id.Version = new(doc.version)
			}
			edits.DocumentChanges = append(edits.DocumentChanges, documentChange{TextDocument: id, Edits: s.textEdits(change)})
		case edits.Changes == nil:
			edits.Changes = map[documentURI][]textEdit{}
			fallthrough
		default:
			edits.Changes[uri] = s.textEdits(change)
		}
	}
	if len(rest) == 0 {
		return &edits, nil
	}
	write := &command{Title: "Write the files of a fix", Command: writeFilesCommand, Arguments: []int{s.offered.add(repository, rest)}}
	if len(rest) == len(changes) {
		return nil, write
	}
	return &edits, write
}

func operationOf(change text.Change) string {
	switch {
	case change.Creates():
		return "create"
	case change.Deletes():
		return "delete"
	}
	return ""
}

func (s *server) textEdits(change text.Change) []textEdit {
	edits := make([]textEdit, len(change.Edits))
	for i, e := range change.Edits {
		edits[i] = textEdit{Range: s.files.span(e.Range), NewText: e.Text}
	}
	return edits
}

// offeredWrites keeps the changes behind the latest commands. A command names one
// by its number, so a client can have the server write nothing but what it offered.
type offeredWrites struct {
	count  int
	latest [64]offeredWrite
}

type offeredWrite struct {
	number     int
	repository string
	changes    []text.Change
}

func (o *offeredWrites) add(repository string, changes []text.Change) int {
	o.count++
	o.latest[o.count%len(o.latest)] = offeredWrite{o.count, repository, changes}
	return o.count
}

func (s *server) executeCommand(params command) (*struct{}, error) {
	i := slices.IndexFunc(s.offered.latest[:], func(w offeredWrite) bool { return w.number > 0 && slices.Contains(params.Arguments, w.number) })
	if params.Command != writeFilesCommand || i < 0 {
		return nil, errors.New("this fix is not on offer; ask for the code actions again")
	}
	write := s.offered.latest[i]
	s.offered.latest[i] = offeredWrite{}
	defer s.lookAtDisk()
	return nil, vfs.Write(write.repository, write.changes)
}
