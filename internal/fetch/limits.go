package fetch

import (
	"fmt"
	"io"
	"time"
)

// Limits bounds what a source can cost. The manual states the defaults.
type Limits struct {
	// Silence is how long a server may send nothing, and Time how long one package may take in all.
	Silence, Time time.Duration
	// Wait is the longest pause that a server may ask for with Retry-After.
	Wait time.Duration
	// These are the bytes of one package: as it is downloaded, with all files unpacked, and in the files that are kept.
	Download, Unpacked, Kept int64
	// Entries counts the files and directories of one package.
	Entries int
	// Packages counts the downloads of one run, and Depth the remote modules that call one another in a row.
	Packages, Depth int
}

// DefaultLimits leaves room for a large repository.
var DefaultLimits = Limits{
	Silence: 30 * time.Second, Time: 5 * time.Minute, Wait: time.Minute,
	Download: 512 << 20, Unpacked: 1 << 30, Kept: 128 << 20,
	Entries: 100_000, Packages: 5000, Depth: 32,
}

func tooLarge(what string, limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return fmt.Errorf("%s is larger than tfwire's limit of %s", what, size)
}

// bounded returns a reader that fails past a limit, where io.LimitReader would pretend to be at the end.
func bounded(r io.Reader, what string, limit int64) io.Reader {
	return &boundedReader{io.LimitedReader{R: r, N: limit + 1}, tooLarge(what, limit)}
}

type boundedReader struct {
	rest io.LimitedReader
	err  error
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.rest.Read(p)
	if b.rest.N == 0 {
		return 0, b.err
	}
	return n, err
}
