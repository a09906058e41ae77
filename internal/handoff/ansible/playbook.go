package ansible

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/handoff/shell"
)

// A Role is what ansible-playbook uses an argument for, in the words of messages.
type Role string

// The roles.
const (
	Playbook  Role = "playbook"
	Hosts     Role = "inventory"
	Variables Role = "variables file"
	KeyFile   Role = "key file"
	// Other is any other argument that may name a file.
	Other Role = "file"
)

// An Input is an argument of ansible-playbook that may name a file.
type Input struct {
	Role Role
	// Word is without its option, and without the "@" before a file of variables.
	Word shell.Word
}

// valueRoles has each option that takes a value, and "" if that is no file. Origin: ansible-playbook --help, 2.20.
var valueRoles = map[string]Role{
	"-i": Hosts, "--inventory": Hosts, "--inventory-file": Hosts, "-e": Variables, "--extra-vars": Variables,
	"--private-key": KeyFile, "--key-file": KeyFile, "--vault-password-file": KeyFile, "--vault-pass-file": KeyFile,
	"--become-password-file": KeyFile, "--become-pass-file": KeyFile,
	"--connection-password-file": KeyFile, "--conn-pass-file": KeyFile,
	"--vault-id": Other, "-M": Other, "--module-path": Other,
	"--ssh-common-args": Other, "--ssh-extra-args": Other, "--scp-extra-args": Other, "--sftp-extra-args": Other,
	"-u": "", "--user": "", "-c": "", "--connection": "", "-T": "", "--timeout": "", "-l": "", "--limit": "",
	"-t": "", "--tags": "", "--skip-tags": "", "-f": "", "--forks": "",
	"--become-method": "", "--become-user": "", "--start-at-task": "",
}

// Inputs returns the arguments of ansible-playbook that may name files.
func Inputs(arguments []shell.Word) []Input {
	var inputs []Input
	for i := 0; i < len(arguments); i++ {
		word := arguments[i]
		if !strings.HasPrefix(word.Value, "-") {
			inputs = append(inputs, operand(word))
			continue
		}
		option, value, joined := strings.Cut(word.Value, "=")
		if !strings.HasPrefix(word.Value, "--") && len(word.Value) > 2 {
			option, value, joined = word.Value[:2], strings.TrimPrefix(word.Value[2:], "="), true
		}
		role, takesValue := valueRoles[option]
		switch {
		case !takesValue:
			continue
		case joined:
			word.Value = value
		case i+1 < len(arguments):
			i++
			word = arguments[i]
		default:
			continue
		}
		if file, isFile := strings.CutPrefix(word.Value, "@"); role == Variables && isFile {
			word.Value = file
		} else if role == Variables {
			role = Other
		}
		inputs = append(inputs, Input{role, word})
	}
	return slices.DeleteFunc(inputs, func(input Input) bool { return input.Role == "" })
}

// operand takes only a YAML file for a playbook. Any other word may be a collection's playbook or an option's value.
func operand(word shell.Word) Input {
	if isYAML(word.Value) {
		return Input{Playbook, word}
	}
	return Input{Other, word}
}
