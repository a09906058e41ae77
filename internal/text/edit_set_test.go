package text

import (
	"testing"
)

func TestEditSetTakesOnlyEditsWhoseOrderDoesNotMatter(t *testing.T) {
	file := &File{Path: "main.tf", Bytes: []byte("a = [x] # b = [y]")}
	replace := func(start, end int, with string) Edit { return Replace(file.Range(start, end), with) }
	item := func(at int, name, written string) Edit {
		return Edit{Range: file.Range(at, at), Text: written, Items: name}
	}
	var set EditSet
	for _, step := range []struct {
		about string
		edits []Edit
		taken bool
	}{
		{"a first item", []Edit{item(6, "p", ", p")}, true},
		{"the same edit again", []Edit{item(6, "p", ", p")}, true},
		{"another item at that offset", []Edit{item(6, "q", ", q")}, true},
		{"that item, written differently", []Edit{item(6, "r q", ", r, q")}, false},
		{"other text at that offset", []Edit{replace(6, 6, "z")}, false},
		{"a replacement that ends there", []Edit{replace(5, 6, "z")}, false},
		{"a fix with one edit of two in the way", []Edit{replace(0, 1, "lost"), replace(4, 7, "[]")}, false},
		{"an edit before the others", []Edit{replace(0, 1, "c")}, true},
		{"an edit after them", []Edit{replace(14, 17, "[]")}, true},
		{"an item inside a replacement", []Edit{item(16, "p", ", p")}, false},
	} {
		if taken := set.Add(step.edits); taken != step.taken {
			t.Errorf("%s: taken is %t", step.about, taken)
		}
	}
	if got, want := string(Changes(set.All)[0].After()), "c = [x, p, q] # b = []"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
