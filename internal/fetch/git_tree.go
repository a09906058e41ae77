package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"
)

// A gitEntry is a file or a symbolic link of a commit.
type gitEntry struct{ name, id string }

// unpack copies a commit's files as they are stored.
func (r *repository) unpack(ctx context.Context, commit string, into *tree) error {
	files, links, err := r.list(ctx, commit, into)
	if err != nil {
		return err
	}
	cmd := r.command(ctx, "cat-file", "--batch", "--follow-symlinks")
	questions, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	return readOutput(cmd, func(answers *bufio.Reader) error {
		defer questions.Close()
		objects := &objectReader{questions: questions, answers: answers}
		for _, file := range files {
			object, err := objects.get(file.id)
			if err == nil && object.kind != "blob" {
				err = fmt.Errorf("the repository lacks the content of %q", file.name)
			}
			if err != nil {
				return err
			}
			if err := into.write(file.name, object.N, object); err != nil {
				return err
			}
		}
		return unpackLinks(objects, commit, links, into)
	})
}

// list adds every entry of a commit to a tree, and returns the files that are to be kept and all links.
// A submodule becomes an empty directory.
func (r *repository) list(ctx context.Context, commit string, into *tree) (files, links []gitEntry, err error) {
	const linkMode = "120000"
	err = readOutput(r.command(ctx, "ls-tree", "-r", "-t", "-l", "-z", commit), func(output *bufio.Reader) error {
		for {
			line, err := output.ReadString(0)
			if errors.Is(err, io.EOF) {
				return nil
			}
			about, name, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
			fields := strings.Fields(about)
			if err != nil || len(fields) != 4 {
				return errors.Join(errors.New("cannot read the output of git ls-tree"), err)
			}
			mode, isFile, id := fields[0], fields[1] == "blob", fields[2]
			size, _ := strconv.ParseInt(fields[3], 10, 64) // "-" for a directory
			switch name, err := into.add(name, !isFile, size); {
			case err != nil:
				return err
			case mode == linkMode && !strings.ContainsAny(name, "\r\n"): // cat-file takes one name in each line
				links = append(links, gitEntry{name, id})
			case isFile && isRead(name):
				files = append(files, gitEntry{name, id})
			}
		}
	})
	return files, links, err
}

// unpackLinks lets Git follow each link within the commit. One to a file becomes a copy, since the target itself may
// not be kept.
func unpackLinks(objects *objectReader, commit string, links []gitEntry, into *tree) error {
	targets := map[string]string{}
	for _, link := range links {
		object, err := objects.get(commit + ":" + link.name)
		switch {
		case err != nil:
		case object.kind == "tree":
			targets[link.name], err = objects.text(link.id)
		case !isRead(link.name):
		case object.kind == "blob":
			err = into.write(link.name, object.N, object)
		case object.kind == "symlink":
			err = fmt.Errorf("the link %q leads out of the package", link.name)
		default: // It leads nowhere. Without it the module would seem whole.
			targets[link.name] = path.Base(link.name) + ".absent"
		}
		if err != nil {
			return err
		}
	}
	for name, target := range targets {
		if err := into.link(name, target); err != nil {
			return err
		}
	}
	return nil
}

// An objectReader talks to git cat-file --batch --follow-symlinks.
type objectReader struct {
	questions io.Writer
	answers   *bufio.Reader
	last      *gitObject
}

// A gitObject can be read until the next one is asked for.
type gitObject struct {
	// kind is "blob" or "tree"; "symlink" for a link that leads out of the commit; or why a link leads nowhere.
	kind string
	io.LimitedReader
}

func (o *objectReader) get(name string) (*gitObject, error) {
	if o.last != nil { // a line end follows the content
		if _, err := io.CopyN(io.Discard, o.answers, o.last.N+1); err != nil {
			return nil, err
		}
		o.last = nil
	}
	if _, err := fmt.Fprintln(o.questions, name); err != nil {
		return nil, err
	}
	header, err := o.answers.ReadString('\n')
	if strings.HasSuffix(header, " missing\n") {
		return &gitObject{kind: "missing"}, nil
	}
	fields := strings.Fields(header)
	if err != nil || len(fields) < 2 {
		return nil, errors.Join(errors.New("cannot read the output of git cat-file"), err)
	}
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	o.last = &gitObject{fields[len(fields)-2], io.LimitedReader{R: o.answers, N: size}}
	return o.last, err
}

// text returns the target of a link.
func (o *objectReader) text(id string) (string, error) {
	const longest = 4096
	object, err := o.get(id)
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(bounded(object, "a link", longest))
	return string(content), err
}

// readOutput starts a command and reads what it prints. If the reading fails, the command is stopped.
func readOutput(cmd *exec.Cmd, read func(*bufio.Reader) error) error {
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	buffered := bufio.NewReader(output)
	if err = read(buffered); err == nil {
		_, err = io.Copy(io.Discard, buffered)
	}
	if err != nil {
		_, _ = cmd.Cancel(), cmd.Wait()
		return err
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("git cannot read what it has fetched: %w", err)
	}
	return nil
}
