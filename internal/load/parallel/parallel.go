// Package parallel spreads work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies work to every input on all cores. The results keep the inputs' order.
// A panic in the work comes back to the caller, where a front end can report it.
func Map[In, Out any](inputs []In, work func(In) Out) []Out {
	results := make([]Out, len(inputs))
	var next atomic.Int64
	var failure atomic.Value
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(inputs)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(func() { panic(cause) })
				}
			}()
			for i := int(next.Add(1)) - 1; i < len(inputs); i = int(next.Add(1)) - 1 {
				results[i] = work(inputs[i])
			}
		})
	}
	workers.Wait()
	if raise, failed := failure.Load().(func()); failed {
		raise()
	}
	return results
}
