package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/tfwire/tfwire/project"
)

// A method answers a request, or acts on a notification.
type method func(params json.RawMessage) (any, error)

func request[Params, Result any](answer func(Params) (Result, error)) method {
	return func(raw json.RawMessage) (any, error) {
		var params Params
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return answer(params)
	}
}

func notification[Params any](act func(Params)) method {
	return request(func(params Params) (*struct{}, error) {
		act(params)
		return nil, nil
	})
}

func withoutParams(act func()) method { return notification(func(json.RawMessage) { act() }) }

func (s *server) allMethods() map[string]method {
	return map[string]method{
		"initialize":                          request(s.initialize),
		"initialized":                         withoutParams(s.initialized),
		"shutdown":                            withoutParams(func() { s.phase = shutDown }),
		"textDocument/didOpen":                notification(s.didOpen),
		"textDocument/didChange":              notification(s.didChange),
		"textDocument/didClose":               notification(s.didClose),
		"textDocument/didSave":                withoutParams(s.lookAtDisk),
		"workspace/didChangeWatchedFiles":     withoutParams(s.lookAtDisk),
		"workspace/didChangeWorkspaceFolders": notification(s.didChangeFolders),
		"textDocument/codeAction":             request(s.codeActions),
		"workspace/executeCommand":            request(s.executeCommand),
		"textDocument/hover":                  request(s.hover),
		"textDocument/definition":             request(s.definition),
		"textDocument/references":             request(s.references),
		"textDocument/prepareRename":          request(s.prepareRename),
		"textDocument/rename":                 request(s.rename),
		"textDocument/completion":             request(s.completion),
	}
}

// The error codes that the protocol adds to those of JSON-RPC.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeRequestFailed  = -32803
)

func (s *server) handle(r incoming) {
	s.request = r.ctx
	result, err := s.dispatch(r.Request)
	if errors.Is(err, context.Canceled) {
		err = &jsonrpc2.Error{Code: codeCancelled, Message: r.Method + " was cancelled"}
	}
	if !r.Notif {
		s.inbox.end(r.ID)
	}
	failure, isCoded := errors.AsType[*jsonrpc2.Error](err)
	if err != nil && !isCoded {
		failure = &jsonrpc2.Error{Code: codeRequestFailed, Message: s.mask.Text(err.Error())}
	}
	switch {
	case r.Notif:
	case failure != nil:
		_ = s.conn.ReplyWithError(context.Background(), r.ID, failure)
	default:
		_ = s.conn.Reply(context.Background(), r.ID, result)
	}
}

func (s *server) dispatch(r *jsonrpc2.Request) (result any, err error) {
	switch initializes := r.Method == "initialize"; {
	case s.phase == starting && !initializes:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the first request must be initialize"}
	case s.phase == shutDown || s.phase == running && initializes:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: r.Method + " comes too late"}
	case s.methods[r.Method] == nil:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "tfwire does not offer " + r.Method}
	case s.request.Err() != nil:
		return nil, s.request.Err()
	}
	params := json.RawMessage("null")
	if r.Params != nil {
		params = *r.Params
	}
	broke := s.catchPanic(r.Method, func() { result, err = s.methods[r.Method](params) })
	if broke != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: broke.Error()}
	}
	return result, err
}

// initialize offers only features whose answers an editor merges from several servers, and rename, which
// terraform-ls lacks. Formatting, symbols and the rest stay with that server.
func (s *server) initialize(params initializeParams) (object, error) {
	s.phase, s.client = running, params.Capabilities
	options, _ := params.Options.(map[string]any)
	s.fetches.forbidden = options["fetch"] == false
	// A server in a container cannot see the editor's process, and must not take it for dead.
	if pid := params.ProcessID; pid > 0 && isRunning(pid) {
		s.parent = pid
	}
	if slices.Contains(s.client.General.PositionEncodings, utf8Units) {
		s.files.encoding = utf8Units
	}
	switch {
	case len(params.WorkspaceFolders) > 0:
		s.addFolders(params.WorkspaceFolders...)
	case params.RootURI != "":
		s.addFolders(workspaceFolder{params.RootURI})
	case params.RootPath != "":
		s.addFolders(workspaceFolder{uriOf(params.RootPath)})
	}
	var codeActions any = object{"codeActionKinds": []actionKind{quickFix, fixFile, fixWorkspace}}
	if !s.client.takesCodeActions() {
		codeActions = false
	}

	return object{
		"serverInfo": object{"name": project.Name, "version": project.Version()},
		"capabilities": object{
			"positionEncoding":       s.files.encoding,
			"textDocumentSync":       object{"openClose": true, "change": syncWholeText, "save": true},
			"hoverProvider":          true,
			"definitionProvider":     true,
			"referencesProvider":     true,
			"renameProvider":         s.renameOptions(),
			"completionProvider":     object{"triggerCharacters": []string{"."}},
			"codeActionProvider":     codeActions,
			"executeCommandProvider": object{"commands": []string{writeFilesCommand, fetchCommand}},
			"workspace":              object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}, nil
}

func (s *server) initialized() {
	s.changed()
	if !s.client.takesCodeActions() {
		s.logOnce("no fixes are offered, since the editor lacks codeActionLiteralSupport. Use tfwire check --fix")
	}
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return
	}
	watchers := []object{{"globPattern": "**/*.{tf,tofu,hcl}"}, {"globPattern": "**/*.{tf,tofu,tftest,tofutest,hcl}.json"}}
	params := object{"registrations": []object{{
		"id": project.Name + "-files", "method": "workspace/didChangeWatchedFiles",
		"registerOptions": object{"watchers": watchers},
	}}}
	// The answer does not matter, since the disk is polled as well.
	_, _ = s.conn.DispatchCall(context.Background(), "client/registerCapability", params)
}

func (s *server) addFolders(folders ...workspaceFolder) {
	for _, folder := range folders {
		if path, ok := pathOf(folder.URI); ok {
			s.folders[folder.URI] = s.files.learnDir(path)
		}
	}
}

func (s *server) didChangeFolders(params folderChangeParams) {
	for _, folder := range params.Event.Removed {
		delete(s.folders, folder.URI)
	}
	s.addFolders(params.Event.Added...)
	s.changed()
}

func (s *server) didOpen(params documentParams) {
	opened := params.TextDocument
	if s.files.open(opened.URI, opened.Version, []byte(opened.Text)) {
		// The editor may have dropped what it was told while the file was closed.
		s.published[opened.URI] = nil
		s.changed()
	}
}

func (s *server) didChange(params documentParams) {
	doc := s.files.document(params.TextDocument.URI)
	if doc == nil {
		return
	}
	doc.version, s.typed = params.TextDocument.Version, doc
	if _, hasDiagnostics := s.published[doc.uri]; hasDiagnostics {
		// The editor moves its marks with the text, so even unchanged diagnostics must be sent again.
		s.published[doc.uri] = nil
	}
	for _, change := range params.ContentChanges {
		content := []byte(change.Text)
		if change.Range != nil {
			old := s.files.rangeAt(doc, *change.Range)
			content = slices.Concat(doc.file.Bytes[:old.Start], content, doc.file.Bytes[old.End:])
		}
		s.files.setText(doc, content)
	}
	s.changed()
}

func (s *server) didClose(params documentParams) {
	s.files.close(params.TextDocument.URI)
	s.session.Refresh()
	s.changed()
}
