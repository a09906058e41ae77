package state

import "io"

const (
	// instanceDepth counts the brackets round the members of an instance: { "resources": [ { "instances": [ {
	instanceDepth = 5
	// longestString is far more than any address needs.
	longestString = 4096
)

// An outline is JSON without its bulk: what is nested in the members of an instance is dropped, and so is the end
// of a long string. The decoder keeps a whole value in memory, and one attribute can be most of a state.
type outline struct {
	input io.Reader
	total int
	depth int
	// length counts the bytes of the string at hand, and is 0 outside one.
	length int
	// escape counts the bytes that are left of an escape sequence; cut is set once the string is too long.
	escape int
	cut    bool
}

func (o *outline) Read(buffer []byte) (kept int, err error) {
	for kept == 0 && err == nil && len(buffer) > 0 {
		var count int
		count, err = o.input.Read(buffer)
		o.total += count
		if o.total > MaxSize {
			return 0, ErrTooLarge
		}
		for _, b := range buffer[:count] {
			if o.keeps(b) {
				buffer[kept] = b
				kept++
			}
		}
	}
	return kept, err
}

func (o *outline) keeps(b byte) bool {
	switch {
	case o.length > 0:
		return o.keepsInString(b) && o.depth <= instanceDepth
	case b == '"':
		o.length, o.cut = 1, false
	case b == '{' || b == '[':
		o.depth++
		return o.depth <= instanceDepth+1
	case b == '}' || b == ']':
		o.depth--
	}
	return o.depth <= instanceDepth
}

func (o *outline) keepsInString(b byte) bool {
	o.length++
	switch {
	case o.escape == 1 && b == 'u':
		o.escape = len("0000")
	case o.escape > 0:
		o.escape--
	case b == '"':
		o.length = 0
		return true
	default:
		o.cut = o.length > longestString
		if b == '\\' {
			o.escape = 1
		}
	}
	return !o.cut
}
