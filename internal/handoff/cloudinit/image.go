package cloudinit

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// imagesTable has a row for each argument that chooses a machine's image, with a dot after each block round it.
//
//go:embed images.tsv
var imagesTable string

var imageArguments = sync.OnceValue(func() [][]string { return catalog.Rows(imagesTable) })

var (
	// strictImage matches the systems on which a script needs its #! line. Amazon Linux 2 runs one without.
	strictImage = regexp.MustCompile(`(?i)ubuntu|debian`)
	otherImage  = regexp.MustCompile(`(?i)amzn|al2023|amazon.?linux|windows`)
)

// strictImageOf returns the argument that gives a resource an Ubuntu or Debian image, or the zero range.
func strictImageOf(resource *wiring.Resource) text.Range {
	for _, row := range imageArguments() {
		if row[0] != resource.Config.Type {
			continue
		}
		for _, argument := range argumentsAt(resource.Config.Block, row[1]) {
			words := imageWords(resource.Module, &argument.Value)
			if strictImage.MatchString(words) && !otherImage.MatchString(words) {
				return argument.Range()
			}
		}
	}
	return text.Range{}
}

func argumentsAt(block *syntax.Block, path string) []*syntax.Attribute {
	name, rest, isNested := strings.Cut(path, ".")
	if argument := block.Attribute(name); !isNested && argument != nil {
		return []*syntax.Attribute{argument}
	}
	var arguments []*syntax.Attribute
	if isNested {
		for _, inner := range block.Nested(name) {
			arguments = append(arguments, argumentsAt(inner, rest)...)
		}
	}
	return arguments
}

// imageWords returns what is known of an image's name, or of the arguments of the data source that looks it up.
func imageWords(m *wiring.Module, image *syntax.Expr) string {
	steps := eval.Steps(image)
	if len(steps) == 2 && steps[0] == "local" && m.Locals[steps[1]] != nil {
		steps = eval.Steps(&m.Locals[steps[1]].Value)
	}
	if len(steps) < 3 || steps[0] != "data" {
		return m.Scope().Text(image).Value
	}
	data := m.ResourceBlock(configs.Data, steps[1], steps[2])
	if data == nil {
		return ""
	}
	var words []string
	for argument := range data.Block.AllAttributes() {
		words = append(words, m.Scope().Text(&argument.Value).Value)
		for _, value := range cty.DeepValues(m.Scope().Value(&argument.Value)) {
			word, _ := eval.AsString(value)
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
