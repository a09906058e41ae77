package cases

import (
	"os"
	"path/filepath"
	"strings"
)

// What the developer has fetched or installed must not decide which remote modules a case sees.
// A script runs a copy of the test binary under the name tfwire, and sets that one's environment itself.
func init() {
	if strings.Contains(filepath.Base(os.Args[0]), ".test") {
		_ = os.Setenv("TFWIRE_CACHE_DIR", filepath.Join(os.DevNull, "cache"))
		_ = os.Unsetenv("TF_DATA_DIR")
	}
}
