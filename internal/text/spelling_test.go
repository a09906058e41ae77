package text

import "testing"

func TestOnlyALikelyWordIsSuggested(t *testing.T) {
	choices := []string{"all", "aws", "base", "engine", "exclude", "fix", "format", "list", "lsp", "opentofu", "unsafe-fixes", "warning"}
	for word, want := range map[string]string{
		"fromat": "format", "asw": "aws", "al": "all", "lst": "list", "ENGINE": "engine", "unsafe_fix": "unsafe-fixes",
		"warn": "warning", "tofu": "opentofu", "fixes": "unsafe-fixes", "baseline": "base", "excluded": "exclude",
		"": "", "x": "", "fmt": "", "init": "", "online": "", "force": "", "verbose": "", "in": "", "fixture": "",
	} {
		if got := SuggestWord(word, choices); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
