package docs_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportsGoDownTheLayers(t *testing.T) {
	_, table, _ := strings.Cut(read(t, "architecture.md"), "## Layers")
	layers := map[string]int{}
	for depth, row := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(table, -1) {
		for _, name := range regexp.MustCompile(`[\w/]+`).FindAllString(row, -1) {
			layers[name] = depth + 1
		}
	}
	const product = "github.com/tfwire/tfwire"
	layerOf := func(importPath string) int {
		return layers[strings.TrimPrefix(strings.TrimPrefix(importPath, product+"/"), "internal/")]
	}
	output, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, product).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, product) && layerOf(imported) <= layerOf(paths[0]) {
				t.Errorf("%s imports %s, which architecture.md does not list below it", paths[0], imported)
			}
		}
	}
}
