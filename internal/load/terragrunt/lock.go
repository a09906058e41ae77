package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/remote"
)

// locateLock finds the lock file that the engine gets: the unit's own, or else that of its source.
func (e *evaluation) locateLock() {
	u := e.unit
	if e.generatesLock {
		return
	}
	for _, dir := range slices.Backward(u.copiedDirs()) {
		path := filepath.Join(dir, configs.LockFileName)
		if !e.store.Has(dir, configs.LockFileName) || slices.Contains(u.leftOut, path) {
			continue
		}
		if !remote.InWorkingCopy(dir) { // there it may be what an earlier init has written
			u.LockDir, e.reads[path] = dir, true
		}
		return
	}
}

// mayUpgrade reports whether extra_arguments may give -upgrade to init.
func (c *config) mayUpgrade() bool {
	if inJSON, _ := c.terraformArgument("extra_arguments"); inJSON != nil {
		return strings.Contains(inJSON.Range.Text(), "-upgrade")
	}
	return slices.ContainsFunc(c.namedBlocks("extra_arguments"), func(b namedBlock) bool {
		if !b.mayRunFor("init") {
			return false
		}
		words, variables := b.words("arguments"), b.nested("env_vars")
		for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_init"} {
			more, known := variables.string(name, "")
			if !known {
				more = eval.Hole
			}
			words = append(words, strings.Fields(more)...)
		}
		return slices.ContainsFunc(words, mayBeUpgrade)
	})
}

func mayBeUpgrade(argument string) bool {
	flag, value, _ := strings.Cut(strings.TrimLeft(argument, "-"), "=")
	if start, _, isPartial := strings.Cut(flag, eval.Hole); isPartial {
		return strings.HasPrefix("upgrade", start) //nolint:gocritic // the unknown part may be the rest
	}
	return flag == "upgrade" && value != "false" && value != "0"
}
