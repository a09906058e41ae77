package vfs

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/text"
)

func TestOfSeveralRunsThatReadTheSameFileOnlyOneWritesIt(t *testing.T) {
	dir := ResolveLinks(t.TempDir())
	file := &text.File{Path: filepath.Join(dir, "main.tf"), Bytes: []byte("old")}
	for range 20 {
		if err := os.WriteFile(file.Path, file.Bytes, 0o644); err != nil {
			t.Fatal(err)
		}
		var runs sync.WaitGroup
		results := make([]error, 4)
		for i := range results {
			runs.Go(func() {
				results[i] = Write(dir, text.Changes([]text.Edit{text.Replace(file.Range(0, 3), strconv.Itoa(i))}))
			})
		}
		runs.Wait()
		content, _ := os.ReadFile(file.Path)
		for i, err := range results {
			if won := string(content) == strconv.Itoa(i); won && err != nil || !won && !errors.Is(err, ErrChanged) {
				t.Fatalf("the file has %q, and run %d says: %v", content, i, err)
			}
		}
	}
}
