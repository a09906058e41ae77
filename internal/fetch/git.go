package fetch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfwire/tfwire/internal/modulesource"
)

// A gitRemote is what git needs of a source. Parsing has made sure that neither the URL nor the ref looks like an option.
type gitRemote struct{ url, ref, sshKey string }

func remoteOf(source modulesource.Source) gitRemote {
	address, taken := takeParameters(source.Location(), "ref", "depth", "sshkey")
	// The engines clone, so a branch has this name too. A "+" in the key's base64 has been decoded as a space.
	ref := cmp.Or(strings.TrimPrefix(source.Ref, "origin/"), "HEAD")
	return gitRemote{address, ref, strings.ReplaceAll(taken.Get("sshkey"), " ", "+")}
}

func (r gitRemote) key() string {
	return strings.TrimSuffix(r.url, ".git") + "\n" + r.ref + "\n" + r.sshKey
}

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)

func namesCommit(ref, commit string) bool {
	return commitID.MatchString(ref) && strings.HasPrefix(commit, strings.ToLower(ref))
}

// A repository is a bare one of tfwire's own. Nothing is ever checked out, so no hook, filter or submodule comes into play.
type repository struct {
	gitRemote
	dir    string
	env    []string
	limits Limits
}

// ofAnotherRepository matches the variables by which Git points a hook at the user's repository.
var ofAnotherRepository = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|QUARANTINE_PATH|` +
	`(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|SHALLOW_FILE|GRAFT_FILE)=`)

func newRepository(ctx context.Context, source modulesource.Source, scratch string, limits Limits) (*repository, error) {
	r := &repository{gitRemote: remoteOf(source), dir: filepath.Join(scratch, "git"), limits: limits}
	r.env = append(slices.DeleteFunc(os.Environ(), ofAnotherRepository.MatchString),
		"GIT_DIR="+r.dir, "GIT_TERMINAL_PROMPT=0", "GIT_DEFAULT_HASH=sha1", "LC_ALL=C")
	if r.sshKey != "" {
		key, err := base64.StdEncoding.DecodeString(r.sshKey)
		if err != nil {
			return nil, errors.New("sshkey is not in base64")
		}
		path := filepath.Join(scratch, "key")
		quoted, err := syntax.Quote(filepath.ToSlash(path), syntax.LangPOSIX)
		if err := errors.Join(err, os.WriteFile(path, key, 0o600)); err != nil {
			return nil, err
		}
		r.env = append(r.env, "GIT_SSH_COMMAND="+cmp.Or(os.Getenv("GIT_SSH_COMMAND"), "ssh")+" -i "+quoted)
	}
	_, err := r.run(ctx, "init", "--quiet", "--bare", "--template=")
	return r, err
}

func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.unpackLimit=1",
		"-c", "http.lowSpeedLimit=1", "-c", fmt.Sprint("http.lowSpeedTime=", math.Ceil(r.limits.Silence.Seconds())),
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = filepath.Dir(r.dir), r.env, time.Second
	detach(cmd)
	return cmd
}

// run returns what a git command prints.
func (r *repository) run(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return "", context.Cause(ctx)
	case failed:
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(gitsCause(exit.Stderr), exit.Error()))
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed, or not on PATH")
	}
	return strings.TrimSpace(string(output)), err
}

// gitsCause returns the first fatal error, and the line before it, where SSH or the server gives the reason.
func gitsCause(stderr []byte) string {
	var before string
	for line := range bytes.Lines(stderr) {
		cause, isFatal := strings.CutPrefix(strings.TrimSpace(string(line)), "fatal: ")
		switch {
		case isFatal && before != "":
			return strings.TrimSuffix(before, ".") + "; " + cause
		case isFatal:
			return cause
		case cause != "" && !strings.HasPrefix(strings.ToLower(cause), "warning:"):
			before = cause
		}
	}
	return before
}

// unpackRepository is the unpacker of a Git source.
func (f *fetcher) unpackRepository(ctx context.Context, source modulesource.Source, scratch string, into *tree) (string, error) {
	r, err := newRepository(ctx, source, scratch, f.Limits)
	if err != nil {
		return "", err
	}
	commit, err := r.fetchCommit(ctx)
	if err != nil {
		return "", err
	}
	return commit, r.unpack(ctx, commit, into)
}

// needsHistory matches what Git says when it cannot get one commit alone: the ref may be a short ID, or the server is old.
var needsHistory = regexp.MustCompile(`find remote ref [0-9a-fA-F]{4,39}$|unadvertised object|not our ref|not support shallow`)

// fetchCommit downloads the commit that the ref names, without its history if it can.
func (r *repository) fetchCommit(ctx context.Context) (string, error) {
	name := "FETCH_HEAD"
	err := r.fetch(ctx, "--depth=1", "--", r.url, r.ref)
	switch {
	case err == nil || !needsHistory.MatchString(err.Error()):
	case commitID.MatchString(r.ref):
		name, err = r.ref, r.fetch(ctx, "--", r.url, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
	default:
		err = r.fetch(ctx, "--", r.url, r.ref)
	}
	if err != nil {
		return "", err
	}
	commit, err := r.run(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no commit %s", r.ref)
	}
	return commit, nil
}

// fetch runs git fetch, and stops it if it writes too much. Git has no such limit of its own.
func (r *repository) fetch(ctx context.Context, args ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	checkSize := func() {
		if sizeOf(r.dir) > r.limits.Download {
			cancel(tooLarge("the download", r.limits.Download))
		}
	}
	go func() {
		for ticks := time.Tick(200 * time.Millisecond); ctx.Err() == nil; <-ticks {
			checkSize()
		}
	}()
	_, err := r.run(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-head-ok"}, args...)...)
	checkSize()
	return cmp.Or(context.Cause(ctx), err)
}

func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil && !info.IsDir() { // git renames files meanwhile
			size += info.Size()
		}
		return nil
	})
	return size
}

// isStillAt reports whether a source's ref is known to name a commit, which takes no download.
func (f *fetcher) isStillAt(ctx context.Context, source modulesource.Source, commit string) bool {
	scratch, err := f.Cache.NewPartial()
	if err != nil {
		return false
	}
	defer os.RemoveAll(scratch)
	r, err := newRepository(ctx, source, scratch, f.Limits)
	if err != nil {
		return false
	}
	listed, _ := r.run(ctx, "ls-remote", "--", r.url, r.ref, r.ref+"^{}") // the download will report a failure
	commits := map[string]string{}
	for line := range strings.SplitSeq(listed, "\n") {
		id, name, _ := strings.Cut(line, "\t")
		commits[name] = id
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} { // the order in which Git tries a name
		if id := cmp.Or(commits[prefix+r.ref+"^{}"], commits[prefix+r.ref]); id != "" {
			return id == commit
		}
	}
	return false
}
