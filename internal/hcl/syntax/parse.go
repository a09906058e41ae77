package syntax

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwire/tfwire/internal/text"
)

// Parse reads a file. It never fails: what is wrong with the file is the document's Fault.
func Parse(file *text.File, dialect Dialect) (doc *Document) {
	doc = &Document{File: file, Dialect: dialect}
	defer func() {
		if cause := recover(); cause != nil {
			doc.Body, doc.Fault = Body{}, faultAtStart(file, fmt.Sprint("the HCL parser gave up: ", cause), "")
		}
	}()
	switch fault := encodingFault(file); {
	case fault != nil:
		doc.Fault = fault
	case dialect == JSON:
		doc.Body, doc.Fault = parseJSON(file)
	default:
		doc.Body, doc.Fault = parseNative(file, pieceTokens)
	}
	return doc
}

// encodingFault catches what is not text at all, before the parser makes a token of each byte.
func encodingFault(file *text.File) *Fault {
	const strayNULs = 8
	switch {
	case bytes.HasPrefix(file.Bytes, []byte{0xFF, 0xFE}), bytes.HasPrefix(file.Bytes, []byte{0xFE, 0xFF}):
		return faultAtStart(file, "the file is encoded as UTF-16", "Save it as UTF-8.")
	case bytes.Count(file.Bytes, []byte{0}) > strayNULs:
		return faultAtStart(file, "the file holds binary data or UTF-16, not UTF-8 text",
			"Save it as UTF-8, or give it another name.")
	}
	return nil
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7} .*|>{7} .*)`)

// explain turns the parser's first error into a fault. It names the real cause where that error would mislead.
func explain(file *text.File, diags hcl.Diagnostics) *Fault {
	if at := conflictMarker.FindIndex(file.Bytes); at != nil {
		marker := file.Range(at[0], at[0]+len("<<<<<<<"))
		return &Fault{Range: marker, Message: "the file has merge-conflict markers", Detail: "Finish the merge."}
	}
	if at := bytes.IndexByte(file.Bytes, '\r'); at >= 0 && !file.Contains("\n") {
		message := "the lines of the file end in CR alone"
		return &Fault{Range: file.Range(at, at), Message: message, Detail: "Save it with LF or CRLF."}
	}
	first := diags[0]
	fault := faultAtStart(file, "the file does not parse: "+first.Summary, first.Detail)
	if first.Subject != nil {
		fault.Range = rangeIn(file, *first.Subject)
	}
	if line := file.Line(fault.Range.StartPosition().Line); !utf8.Valid(line.Bytes()) {
		return notUTF8(fault.Range)
	}
	return fault
}

func faultAtStart(file *text.File, message, detail string) *Fault {
	return &Fault{Range: file.Range(0, 0), Message: message, Detail: detail}
}

func notUTF8(at text.Range) *Fault {
	return &Fault{Range: at, Message: "the file is not valid UTF-8 here", Detail: "Save it as UTF-8."}
}

func rangeIn(file *text.File, r hcl.Range) text.Range {
	end := min(max(r.End.Byte, 0), len(file.Bytes))
	return file.Range(min(max(r.Start.Byte, 0), end), end)
}
