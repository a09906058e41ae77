package terragrunt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/handoff/shell"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// readOnlyPrograms are common in hooks and change no Terraform file, unless a shell redirects their output.
var readOnlyPrograms = strings.Fields(`
	: [ basename cat cd chmod cut date dirname echo exit export false grep head hostname id jq ls mkdir printenv printf
	pwd read return set shift sleep tail test tr true uname unset wc which whoami
	checkov conftest infracost terrascan tflint tfsec trivy`)

// readOnlySubcommands is readOnlyPrograms for programs that can write files in other ways.
var readOnlySubcommands = map[string][]string{
	"terraform": engineSubcommands,
	"tofu":      engineSubcommands,
	"aws":       {"sts", "sso", "eks", "ecr", "configure"},
	"az":        {"login", "account", "aks"},
	"gcloud":    {"auth", "config", "container"},
	"git":       {"rev-parse", "status", "describe"},
	"helm":      {"repo", "registry", "version"},
	"kubectl":   {"apply", "config", "get", "wait", "version"},
	"command":   {"-v"},
}

var engineSubcommands = []string{"version", "-version", "--version", "fmt", "validate", "workspace", "output", "show"}

var (
	shells = []string{"sh", "bash", "dash", "zsh"}
	// runsArgument matches a shell's option -c, alone or after others.
	runsArgument = regexp.MustCompile(`^-[eux]*c$`)
)

// leavesCodeAlone reports whether the command of a hook plainly changes no Terraform file and no lock file.
// A word has an eval.Hole for each unknown part.
func leavesCodeAlone(words []string) bool {
	if len(words) == 0 {
		return false
	}
	program, arguments := path.Base(words[0]), words[1:]
	switch {
	case slices.Contains(readOnlyPrograms, program):
		return true
	case len(arguments) == 0:
		return false
	case slices.Contains(shells, program):
		return len(arguments) > 1 && runsArgument.MatchString(arguments[0]) && scriptLeavesCodeAlone(arguments[1])
	}
	return slices.Contains(readOnlySubcommands[program], arguments[0])
}

func scriptLeavesCodeAlone(script string) bool {
	holes := make([]*syntax.Expr, strings.Count(script, eval.Hole))
	commands := shell.Parse(eval.Text{Value: strings.ReplaceAll(script, "\r\n", "\n"), Holes: holes})
	for _, command := range commands {
		for _, redirect := range command.Redirects {
			writes := redirect.Direction == shell.Write || redirect.Direction == shell.Append
			if writes && mayBeCode(wordOf(redirect.Word)) {
				return false
			}
		}
		var words []string
		for _, word := range command.Words {
			words = append(words, wordOf(word))
		}
		if len(words) > 0 && !leavesCodeAlone(words) {
			return false
		}
	}
	return len(commands) > 0
}

// wordOf ends a pattern with a hole, since it may match any file.
func wordOf(word shell.Word) string {
	if word.Pattern && word.Value != "[" {
		return word.Value + eval.Hole
	}
	return word.Value
}

// mayBeCode reports whether a partly known path may name a Terraform file or a lock file.
func mayBeCode(file string) bool {
	name := path.Base(file)
	hole := strings.LastIndex(name, eval.Hole)
	if hole < 0 {
		return configs.IsConfigFile(name) || name == configs.LockFileName
	}
	end := name[hole+len(eval.Hole):]
	return configs.IsConfigFile("x"+end) || slices.ContainsFunc(
		[]string{".tf", ".tofu", ".tf.json", ".tofu.json", configs.LockFileName},
		func(ending string) bool { return strings.HasSuffix(ending, end) })
}
