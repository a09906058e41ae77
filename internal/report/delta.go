package report

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// binaryPatch returns a change as a Git binary patch. Git's simpler "literal" form would carry the whole new file,
// so anyone could decode the credentials in it. A delta only says which bytes of the old file to copy, and what to
// insert between them. It reports false if the inserted text has a credential that cannot be copied from the old file.
func binaryPatch(change text.Change, mask finding.Mask) (string, bool) {
	before, after := change.Before.Bytes, change.After()
	instructions := delta(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(len(before))), uint64(len(after))))
	done := 0
	for _, e := range change.Edits {
		instructions.copy(done, e.Range.Start)
		inserted := 0
		for _, secret := range mask.InEdit(e) {
			at := bytes.Index(before, []byte(e.Text[secret.Start:secret.End]))
			if at < 0 {
				return "", false
			}
			instructions.insert(e.Text[inserted:secret.Start])
			instructions.copy(at, at+secret.End-secret.Start)
			inserted = secret.End
		}
		instructions.insert(e.Text[inserted:])
		done = e.Range.End
	}
	instructions.copy(done, len(before))

	method := "delta"
	if len(before) == 0 || len(after) == 0 { // Git has no delta from or to nothing
		method, instructions = "literal", after
	}
	ids := blobID(before, change.Creates()) + ".." + blobID(after, false)
	return fmt.Sprintf("index %s\nGIT binary patch\n%s %d\n%s\n", ids, method, len(instructions), packLines(instructions)), true
}

// A delta is instructions in the format of Git's pack files.
type delta []byte

func (d *delta) copy(start, end int) {
	const withAllOperands, longest = 0xFF, 0xFFFF
	for ; start < end; start += longest {
		length := min(end-start, longest)
		*d = binary.LittleEndian.AppendUint32(append(*d, withAllOperands), uint32(start))
		*d = append(*d, byte(length), byte(length>>8), 0)
	}
}

func (d *delta) insert(s string) {
	const longest = 0x7F
	for part := range slices.Chunk([]byte(s), longest) {
		*d = append(append(*d, byte(len(part))), part...)
	}
}

func blobID(content []byte, absent bool) string {
	var id [sha1.Size]byte
	if !absent {
		id = sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...))
	}
	return fmt.Sprintf("%x", id)
}

const (
	lineLengths  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base85Digits = "0123456789" + lineLengths + "!#$%&()*+-;<=>?@^_`{|}~"
)

// packLines deflates data and spells it in Git's base 85, each line led by a letter for its length.
func packLines(data []byte) string {
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(data) // a buffer takes every write
	_ = deflater.Close()

	var out strings.Builder
	for line := range slices.Chunk(deflated.Bytes(), len(lineLengths)) {
		out.WriteByte(lineLengths[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			var digits [5]byte
			for i, value := len(digits)-1, binary.BigEndian.Uint32(padded[:]); i >= 0; i, value = i-1, value/85 {
				digits[i] = base85Digits[value%85]
			}
			out.Write(digits[:])
		}
		out.WriteByte('\n')
	}
	return out.String()
}
