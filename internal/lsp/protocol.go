package lsp

// The parts of the Language Server Protocol 3.17 that the server reads or writes.

// An object is JSON that the server only writes, and in only one message.
type object = map[string]any

type documentURI string

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   documentURI `json:"uri"`
	Range span        `json:"range"`
}

type workspaceFolder struct {
	URI documentURI `json:"uri"`
}

type initializeParams struct {
	ProcessID        int                `json:"processId"`
	RootURI          documentURI        `json:"rootUri"`
	RootPath         string             `json:"rootPath"`
	WorkspaceFolders []workspaceFolder  `json:"workspaceFolders"`
	Capabilities     clientCapabilities `json:"capabilities"`
	// Options may have any form, since users' own editor settings supply it.
	Options any `json:"initializationOptions"`
}

type clientCapabilities struct {
	General struct {
		PositionEncodings []encoding `json:"positionEncodings"`
	} `json:"general"`
	Workspace struct {
		WorkspaceEdit struct {
			DocumentChanges    bool     `json:"documentChanges"`
			ResourceOperations []string `json:"resourceOperations"`
		} `json:"workspaceEdit"`
		DidChangeWatchedFiles struct {
			DynamicRegistration bool `json:"dynamicRegistration"`
		} `json:"didChangeWatchedFiles"`
	} `json:"workspace"`
	TextDocument struct {
		Hover struct {
			ContentFormat []string `json:"contentFormat"`
		} `json:"hover"`
		Rename struct {
			PrepareSupport bool `json:"prepareSupport"`
		} `json:"rename"`
		CodeAction struct {
			LiteralSupport     *struct{} `json:"codeActionLiteralSupport"`
			IsPreferredSupport bool      `json:"isPreferredSupport"`
			DisabledSupport    bool      `json:"disabledSupport"`
		} `json:"codeAction"`
		PublishDiagnostics struct {
			RelatedInformation     bool `json:"relatedInformation"`
			VersionSupport         bool `json:"versionSupport"`
			CodeDescriptionSupport bool `json:"codeDescriptionSupport"`
		} `json:"publishDiagnostics"`
	} `json:"textDocument"`
}

// takesCodeActions reports whether the client understands an action that brings its edits along.
func (c clientCapabilities) takesCodeActions() bool {
	return c.TextDocument.CodeAction.LiteralSupport != nil
}

// prefersMarkdown reports whether the client lists Markdown ahead of plain text for a hover.
func (c clientCapabilities) prefersMarkdown() bool {
	formats := c.TextDocument.Hover.ContentFormat
	return len(formats) > 0 && formats[0] == "markdown"
}

// syncWholeText is the TextDocumentSyncKind by which each change brings the whole text.
const syncWholeText = 1

type folderChangeParams struct {
	Event struct {
		Added   []workspaceFolder `json:"added"`
		Removed []workspaceFolder `json:"removed"`
	} `json:"event"`
}

// documentParams serves didOpen, didChange and didClose.
type documentParams struct {
	TextDocument struct {
		URI     documentURI `json:"uri"`
		Version int         `json:"version"`
		Text    string      `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Range *span  `json:"range"`
		Text  string `json:"text"`
	} `json:"contentChanges"`
}

type documentID struct {
	URI documentURI `json:"uri"`
}

type positionParams struct {
	TextDocument documentID `json:"textDocument"`
	Position     position   `json:"position"`
}

type diagnostic struct {
	Range              span                 `json:"range"`
	Severity           int                  `json:"severity"`
	Code               string               `json:"code,omitempty"`
	CodeDescription    codeDescription      `json:"codeDescription,omitzero"`
	Source             string               `json:"source"`
	Message            string               `json:"message"`
	RelatedInformation []relatedInformation `json:"relatedInformation,omitempty"`
}

type codeDescription struct {
	Href string `json:"href"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishParams struct {
	URI         documentURI  `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type messageParams struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

// The MessageTypes of a failure, of what is left to do, and of what needs no action.
const (
	messageError   = 1
	messageWarning = 2
	messageInfo    = 3
)

type actionKind string

type codeActionParams struct {
	TextDocument documentID `json:"textDocument"`
	Range        span       `json:"range"`
	Context      struct {
		Only        []actionKind `json:"only"`
		TriggerKind int          `json:"triggerKind"`
	} `json:"context"`
}

// triggeredAutomatically is the CodeActionTriggerKind of a request that a moving cursor makes.
const triggeredAutomatically = 2

type codeAction struct {
	Title       string         `json:"title"`
	Kind        actionKind     `json:"kind"`
	Diagnostics []diagnostic   `json:"diagnostics,omitempty"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *workspaceEdit `json:"edit,omitempty"`
	Command     *command       `json:"command,omitempty"`
	Disabled    *disabled      `json:"disabled,omitempty"`
}

type disabled struct {
	Reason string `json:"reason"`
}

type command struct {
	Title     string `json:"title"`
	Command   string `json:"command"`
	Arguments []int  `json:"arguments"`
}

type workspaceEdit struct {
	Changes         map[documentURI][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentChange           `json:"documentChanges,omitempty"`
}

// A documentChange is either an operation on a file, with a Kind, or edits of its text.
type documentChange struct {
	Kind         string       `json:"kind,omitempty"`
	URI          documentURI  `json:"uri,omitempty"`
	TextDocument *versionedID `json:"textDocument,omitempty"`
	Edits        []textEdit   `json:"edits,omitempty"`
}

type versionedID struct {
	URI documentURI `json:"uri"`
	// Version is null for a file that is not open.
	Version *int `json:"version"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type hover struct {
	Contents markup `json:"contents"`
	Range    span   `json:"range"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type completionItem struct {
	Label    string   `json:"label"`
	Kind     int      `json:"kind"`
	Detail   string   `json:"detail,omitempty"`
	TextEdit textEdit `json:"textEdit"`
}

// completionReference is the CompletionItemKind of a reference.
const completionReference = 18
