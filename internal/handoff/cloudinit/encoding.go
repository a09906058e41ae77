package cloudinit

import (
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An Encoding is the form that a rendered value has, as a sentence names it.
type Encoding string

// The encodings.
const (
	Unknown    Encoding = ""
	Plain      Encoding = "plain text"
	Base64     Encoding = "base64"
	GzipBase64 Encoding = "gzipped base64"
	Twice      Encoding = "base64 twice over"
	// RawGzip is no text, so neither the provider nor base64decode will give it.
	RawGzip Encoding = "gzip without base64"
)

// A Function changes the encoding of a value.
type Function string

// The functions.
const (
	Encode Function = "base64encode"
	Zip    Function = "base64gzip"
	Decode Function = "base64decode"
)

// A Step is one call of a Function on a value's way.
type Step struct {
	Function Function
	Module   *wiring.Module
	// Call and Argument are nil for a step that is not written yet.
	Call, Argument *syntax.Expr
}

// after returns what the steps make of a value.
func (e Encoding) after(steps []Step) Encoding {
	var layers []Function
	switch e {
	case Unknown, RawGzip:
		return Unknown
	case Base64:
		layers = []Function{Encode}
	case GzipBase64:
		layers = []Function{Zip}
	}
	for _, step := range steps {
		switch last := len(layers) - 1; {
		case step.Function != Decode:
			layers = append(layers, step.Function)
		case last < 0:
			return Unknown
		case layers[last] == Zip:
			return RawGzip
		default:
			layers = layers[:last]
		}
	}
	switch {
	case len(layers) == 0:
		return Plain
	case len(layers) > 1:
		return Twice
	case layers[0] == Zip:
		return GzipBase64
	}
	return Base64
}
