// Package differential holds tfwire against the real engines on generated repositories, in two tests:
// it reports an error exactly when the engine refuses a root, and its safe fixes change nothing for a root that works.
// A plain run tries a few dozen repositories. For a large one:
//
//	go test ./internal/testkit/differential -v -timeout 0 -seeds 2100 -verdicts DIR -disagreements DIR
//
// The engines take most of the time, so -verdicts keeps their answers for the next run. Empty that directory
// after a change to package engines or to the catalog. -first-seed N -seeds 1 repeats one seed,
// and -tfwire tries another binary than the one that the working tree gives.
package differential
