package report

import (
	"fmt"
	"unicode/utf16"

	"github.com/tfwire/tfwire/internal/text"
)

// A lineHash is how GitHub's code scanning recognises a line from one commit to the next.
// Its upload step works the value out again, and warns of each result that has another.
type lineHash struct {
	value string
	// covers is the text that went into the value.
	covers text.Range
}

// lineHashes returns the hash of each line of a file. That is a polynomial of the next 100 UTF-16 code units,
// without spaces and tabs and with each line end as one "\n", and the line's number among those with that polynomial.
func lineHashes(file *text.File) []lineHash {
	const window, factor, endOfFile = 100, 37, 0xffff
	var units []uint16
	var offsets []int // of each unit in the file
	lineStarts, previous := []int{0}, rune(0)
	for offset, r := range string(file.Bytes) {
		switch {
		case r == ' ', r == '\t', r == '\n' && previous == '\r':
		case r == '\n', r == '\r':
			units = append(units, '\n')
			lineStarts = append(lineStarts, len(units))
		default:
			units = utf16.AppendRune(units, r)
		}
		for len(offsets) < len(units) {
			offsets = append(offsets, offset)
		}
		previous = r
	}
	units, offsets = append(units, endOfFile), append(offsets, len(file.Bytes))
	units = append(units, make([]uint16, window)...)

	hashes, seen := make([]lineHash, len(lineStarts)), map[uint64]int{}
	for line, start := range lineStarts {
		var sum uint64
		for _, unit := range units[start : start+window] {
			sum = sum*factor + uint64(unit)
		}
		seen[sum]++
		end := offsets[min(start+window, len(offsets)-1)]
		hashes[line] = lineHash{value: fmt.Sprintf("%x:%d", sum, seen[sum]), covers: file.Range(offsets[start], end)}
	}
	return hashes
}
