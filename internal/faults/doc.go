// Package faults has only tests. They run the real program on Linux, and do to
// it what a working week does: kill it, spoil its cache, run many at once, edit
// for hours, and misuse its protocols.
//
// Each is short unless a flag makes it long:
//
//	go test ./internal/faults -v -run Killed -kills 200
//	go test ./internal/faults -v -run Soak -timeout 0 -steps 10000 -checkout PATH
package faults
