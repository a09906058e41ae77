package text

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func fileWith(path, content string) *File { return &File{Path: path, Bytes: []byte(content)} }

func TestChangesGroupsSortsAndDropsRepeats(t *testing.T) {
	a, b := fileWith("/a", "0123456789"), fileWith("/b", "xyz")
	changes := Changes([]Edit{
		Remove(b.Range(0, 1)), Replace(a.Range(8, 9), "E"), Replace(a.Range(2, 2), "second "), Replace(a.Range(2, 2), "first "),
		Replace(a.Range(8, 9), "E"), Replace(a.Range(2, 2), "second "),
	})
	var got []string
	for _, change := range changes {
		got = append(got, change.Path()+" "+string(change.After()))
	}
	if want := []string{"/a 01second first 234567E9", "/b yz"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValid(t *testing.T) {
	file := fileWith("/a", "0123")
	for name, test := range map[string]struct {
		edits []Edit
		want  bool
	}{
		"adjacent":        {[]Edit{Remove(file.Range(0, 2)), Remove(file.Range(2, 4))}, true},
		"overlapping":     {[]Edit{Remove(file.Range(0, 3)), Remove(file.Range(2, 4))}, false},
		"past the end":    {[]Edit{Remove(file.Range(3, 5))}, false},
		"backwards":       {[]Edit{Remove(file.Range(3, 2))}, false},
		"create and edit": {[]Edit{CreateFile("/a", "x"), Replace(file.Range(0, 0), "y")}, false},
		"created twice":   {[]Edit{CreateFile("/a", "x"), CreateFile("/a", "y")}, false},
	} {
		if got := Changes(test.edits)[0].Valid(); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTouches(t *testing.T) {
	a, b := fileWith("/a", "0123"), fileWith("/b", "0123")
	first := Remove(a.Range(0, 2))
	if !first.Touches(Replace(a.Range(2, 2), "x")) || first.Touches(Remove(a.Range(3, 4))) || first.Touches(Remove(b.Range(0, 2))) {
		t.Error("only edits that overlap or meet in one file touch")
	}
}

func TestAnEditOfANewFileStillCreatesIt(t *testing.T) {
	only := func(e Edit) Change { return Changes([]Edit{e})[0] }
	made := fileWith("/a", "made")
	if c := only(CreateFile("/a", "made")).Then(only(Replace(made.Range(0, 1), "f"))); !c.Creates() || string(c.After()) != "fade" {
		t.Errorf("got %+v", c)
	}
}

func randomChange(random *rand.Rand, file *File) Change {
	change := Change{Before: file}
	for at := random.IntN(8); at <= len(file.Bytes) && len(change.Edits) < 6; at += random.IntN(8) {
		end := min(at+random.IntN(4), len(file.Bytes))
		change.Edits = append(change.Edits, Replace(file.Range(at, end), "+-*/"[:random.IntN(5)]))
		at = end
	}
	return change
}

// Each letter of the first text occurs once, so one that is left shows that no change took it out.
func TestThenEqualsApplyingInTurnAndEditsNoMore(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		first := fileWith("/a", letters[:random.IntN(len(letters))])
		composed, last := Change{Before: first}, first
		for range 1 + random.IntN(4) {
			next := randomChange(random, last)
			composed, last = composed.Then(next), fileWith("/a", string(next.After()))
		}
		if !composed.Valid() || composed.Before != first || string(composed.After()) != string(last.Bytes) {
			t.Fatalf("%q by %+v is not %q", first.Bytes, composed.Edits, last.Bytes)
		}
		for _, e := range composed.Edits {
			if slices.ContainsFunc(e.Range.Bytes(), func(b byte) bool { return slices.Contains(last.Bytes, b) }) {
				t.Fatalf("%q to %q: the edit of %q covers text that stays", first.Bytes, last.Bytes, e.Range.Text())
			}
		}
	}
}
