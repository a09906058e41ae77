package git

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/tfwire/tfwire/internal/vfs"
)

// ErrNotInClone says that the repository lacks the content of a file, as a partial clone may.
var ErrNotInClone = errors.New("this clone lacks its content, and tfwire does not fetch")

// objects reads the content of files through one "git cat-file", which starts when it is first needed.
type objects struct {
	top     string
	mutex   sync.Mutex
	process *exec.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
}

func (o *objects) read(id string) ([]byte, error) {
	_, content, err := o.readAny(id, "blob")
	return content, err
}

// readAny returns the id and the content of the object that a name stands for, if it is of that type.
func (o *objects) readAny(name, wantedType string) (id string, content []byte, err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if err := o.start(); err != nil {
		return "", nil, err
	}
	_, _ = fmt.Fprintln(o.asks, name) // if the process has ended, the answer shows it
	header, _ := o.answers.ReadString('\n')
	if header == name+" missing\n" {
		return "", nil, ErrNotInClone
	}
	var size int
	if _, err := fmt.Sscanf(header, "%s "+wantedType+" %d", &id, &size); err != nil {
		o.stop() // some releases of Git end when they may not fetch an object
		return "", nil, ErrNotInClone
	}
	if size > vfs.MaxFileSize {
		o.stop()
		return "", nil, vfs.ErrTooLarge
	}
	content = make([]byte, size+len("\n"))
	if _, err := io.ReadFull(o.answers, content); err != nil {
		o.stop()
		return "", nil, fmt.Errorf("git cat-file failed: %w", err)
	}
	return id, content[:size], nil
}

func (o *objects) start() error {
	if o.process != nil {
		return nil
	}
	process := command(o.top, "cat-file", "--batch")
	asks, err := process.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	o.process, o.asks, o.answers = process, asks, bufio.NewReader(answers)
	return nil
}

func (o *objects) stop() {
	if o.process != nil {
		_ = o.asks.Close()
		_ = o.process.Process.Kill() // it may be in the middle of a file that is too large
		_ = o.process.Wait()
		o.process = nil
	}
}

// hasID reports whether Git would give a content that object name.
func hasID(content []byte, id string) bool {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil)) == id
}
