// Package differential holds one test: on generated trees, tfwire reports an error exactly when the
// real engine refuses. A plain run tries a few dozen trees. For a large one:
//
//	go test ./internal/testkit/differential -v -timeout 0 -seeds 2200 -verdicts DIR -disagreements DIR
//
// The engines take nearly all of the time, so -verdicts keeps their answers for the next run, and
// -fill collects them without running tfwire. Empty that directory after a change to package engines
// or to the catalog. -first N -seeds 1 repeats one seed.
package differential
