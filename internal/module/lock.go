package module

import (
	"strings"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/syntax"
)

// LockName is the name of a root's lock file.
const LockName = ".terraform.lock.hcl"

// A Lock is a dependency lock file.
type Lock struct {
	File
	Entries []*LockEntry
}

// A LockEntry is one provider block of a lock file.
type LockEntry struct {
	Block *syntax.Block
	// Provider is unknown if the label is no address.
	Provider address.Provider
	// Version, Constraints and Hashes are nil when absent.
	Version, Constraints *Setting
	Hashes               *syntax.Attribute
}

// NewLock reads a lock file. The engine decides the host of a label that has none.
func NewLock(member Member, e engine.Engine) *Lock {
	lock := &Lock{File: File{Member: member, Doc: member.Parse()}}
	for block := range lock.Doc.BlocksOf("provider") {
		entry := &LockEntry{
			Block: block, Hashes: block.Attribute("hashes"),
			Version: attributeSetting(block, "version"), Constraints: attributeSetting(block, "constraints"),
		}
		entry.Provider, _ = address.Parse(block.Label(0), e)
		lock.Entries = append(lock.Entries, entry)
	}
	return lock
}

// Entry returns the first entry of a provider, or nil. A nil lock has none.
func (l *Lock) Entry(p address.Provider) *LockEntry {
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

// Engine returns the engine that wrote the file, or "" if its hosts do not show it.
func (l *Lock) Engine() engine.Engine {
	var writer engine.Engine
	for _, entry := range l.Entries {
		switch host, _, _ := strings.Cut(entry.Block.Label(0), "/"); host {
		case engine.OpenTofu.Host():
			// OpenTofu may be told to use Terraform's registry; the reverse hardly happens.
			return engine.OpenTofu
		case engine.Terraform.Host():
			writer = engine.Terraform
		}
	}
	return writer
}
