package vfs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestKnownToLack(t *testing.T) {
	dir := ResolveLinks(t.TempDir())
	if err := os.WriteFile(filepath.Join(dir, "present"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	store := NewStore()
	if store.KnownToLack(dir, "absent") {
		t.Error("the directory is not yet listed")
	}
	if !store.Has(dir, "present") || store.KnownToLack(dir, "present") || !store.KnownToLack(dir, "absent") {
		t.Error("the listing must decide")
	}
	unsaved := filepath.Join(dir, "absent")
	if store.With(Overlay{unsaved: NewFile(unsaved, nil)}).KnownToLack(dir, "absent") {
		t.Error("the overlay has the file")
	}
}
