package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/state"
)

// readState reads the state that --state names: a file, or the standard input for "-".
func readState(name string, stdin io.Reader) (*history.NamedState, error) {
	input, where := stdin, "on the standard input"
	if name == "" { // most likely a shell variable that is not set
		return nil, errors.New("--state needs a file, or - for the standard input")
	} else if name != "-" {
		file, err := os.Open(name)
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("cannot read the state in %s: %w", name, pathError.Err)
		}
		defer file.Close()
		input, where = file, "in "+name
	}
	read, err := state.Read(input)
	if err != nil {
		return nil, fmt.Errorf("cannot read the state %s: %w", where, err)
	}
	return &history.NamedState{State: read, Name: "the state"}, nil
}
