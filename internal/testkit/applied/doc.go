// Package applied holds the rules about changes against the real engines. It applies a tree from package changegen,
// plans the changed tree, and compares the plan with what tfwire says of the state and of the base.
// A plain run tries a few seeds. For a large one:
//
//	go test ./internal/testkit/applied -v -timeout 0 -seeds 500 -verdicts DIR -disagreements DIR
//
// The engines take most of the time, so -verdicts keeps their answers for the next run. Empty that directory
// after a change to package engines. -first-seed N -seeds 1 repeats one seed,
// and -tfwire tries another binary than the one that the working tree gives.
package applied
