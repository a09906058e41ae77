package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/refactor/rename"
	"github.com/tfwire/tfwire/internal/report"
)

type referenceParams struct {
	positionParams
	Context struct {
		IncludeDeclaration bool `json:"includeDeclaration"`
	} `json:"context"`
}

type renameParams struct {
	positionParams
	NewName string `json:"newName"`
}

// renameOptions offers prepareRename only to a client that has it, as the protocol demands.
func (s *server) renameOptions() any {
	if s.client.TextDocument.Rename.PrepareSupport {
		return object{"prepareProvider": true}
	}
	return true
}

// A symbol is the alias or local name at the cursor, with the request that finds its module.
type symbol struct {
	*rename.References
	cursor  rename.Cursor
	request check.Request
}

// symbolAt returns nil if the position is on neither an alias nor a local name.
func (s *server) symbolAt(params positionParams) (*symbol, error) {
	doc := s.files.document(params.TextDocument.URI)
	if doc == nil {
		return nil, nil
	}
	s.lookAtDisk() // the editor cannot tell that an edit of a closed file is out of date
	r, checked := s.analyse().runOf(doc)
	if !checked {
		return nil, nil
	}
	found := &symbol{
		cursor:  rename.Cursor{Path: doc.file.Path, Offset: s.files.offset(doc.file.File, params.Position)},
		request: r.request(s.files.overlay(), s.mask),
	}
	found.request.Paths = []string{doc.path}
	var err error
	if found.References, err = s.session.References(found.request, found.cursor); found.References == nil {
		return nil, err
	}
	return found, err
}

func (s *server) references(params referenceParams) (locations []location, err error) {
	found, err := s.symbolAt(params.positionParams)
	if found == nil {
		return nil, err
	}
	for _, reference := range found.All {
		if params.Context.IncludeDeclaration || !reference.Declares {
			locations = append(locations, s.files.location(reference.Range))
		}
	}
	return locations, err
}

func (s *server) prepareRename(params positionParams) (*span, error) {
	found, err := s.symbolAt(params)
	if found == nil {
		return nil, err
	}
	return new(s.files.span(found.Word)), err
}

// rename takes a new alias with or without its local name in front.
func (s *server) rename(params renameParams) (*workspaceEdit, error) {
	found, err := s.symbolAt(params.positionParams)
	if found == nil {
		return nil, cmp.Or(err, errors.New("tfwire renames only the alias or the local name of a provider, in a file that parses"))
	}
	old, with := found.Symbol, strings.TrimSpace(params.NewName)
	if old.Alias != "" && !strings.Contains(with, ".") {
		with = old.Name + "." + with
	}
	if with == old.String() {
		return nil, nil
	}
	paths := report.Paths{WorkDir: found.request.WorkDir}
	name, err := rename.ParseName(old.String(), with)
	var renamed *check.Renamed
	if err == nil {
		name.At = &found.cursor
		renamed, err = s.session.Rename(found.request, name)
	}
	if err != nil {
		return nil, errors.New(report.Escape(paths.Shorten(fmt.Sprintf("cannot rename %s to %s: %v", old, with, err))))
	}
	edit, unapplied := s.deliver(renamed.Result.Repository, renamed.Changes, "")
	if unapplied != nil {
		return nil, errors.New("this rename creates a file, which the editor cannot do; run tfwire rename")
	}
	notes := paths.Tasks(renamed.Result.ByHand, report.Style{}) + report.Escape(strings.Join(paths.Leftovers(renamed), ""))
	if notes != "" {
		s.notify("window/showMessage", messageParams{messageWarning, strings.TrimSpace(notes)})
	}
	return edit, nil
}
