package configs

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// LockFileName is the name of a root's lock file.
const LockFileName = ".terraform.lock.hcl"

// A LockFile is a dependency lock file.
type LockFile struct {
	ParsedFile
	Entries []*LockEntry
}

// A LockEntry is one provider block of a lock file.
type LockEntry struct {
	Block *syntax.Block
	// Provider is unknown if the label is no address.
	Provider addrs.Provider
	// Version, Constraints and Hashes are nil when absent.
	Version, Constraints *StringArgument
	Hashes               *syntax.Attribute
}

// NewLockFile reads a lock file. The engine decides the host of a label that has none.
func NewLockFile(file File, e addrs.Engine) *LockFile {
	lock := &LockFile{ParsedFile: ParsedFile{File: file, Doc: file.Parse()}}
	for block := range lock.Doc.BlocksOf("provider") {
		entry := &LockEntry{
			Block: block, Hashes: block.Attribute("hashes"),
			Version: readStringArgument(block, "version"), Constraints: readStringArgument(block, "constraints"),
		}
		entry.Provider, _ = addrs.ParseProvider(block.Label(0), e)
		lock.Entries = append(lock.Entries, entry)
	}
	return lock
}

// Entry returns the first entry of a provider, or nil. A nil lock has none.
func (l *LockFile) Entry(p addrs.Provider) *LockEntry {
	if l == nil {
		return nil
	}
	for _, entry := range l.Entries {
		if entry.Provider == p {
			return entry
		}
	}
	return nil
}

// Engine returns the engine that wrote the file, or "" if neither its hosts nor its first comment show it.
func (l *LockFile) Engine() addrs.Engine {
	// OpenTofu may be told to use Terraform's registry; the reverse hardly happens.
	for _, e := range []addrs.Engine{addrs.OpenTofu, addrs.Terraform} {
		hasHost := func(entry *LockEntry) bool { return strings.HasPrefix(entry.Block.Label(0), e.Host()+"/") }
		if slices.ContainsFunc(l.Entries, hasHost) || l.Doc.File.Contains(`by "`+e.Command()+` init"`) {
			return e
		}
	}
	return ""
}
