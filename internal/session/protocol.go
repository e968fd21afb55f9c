package session

import (
	"encoding/json"
	"time"

	"github.com/faultline/faultline/index"
)

// On each connection the server greets, and answers one question.

// greeting begins with the name of the server's notice, which no other user can read. So whoever
// takes over the path of a socket that has gone is told nothing.
type greeting struct {
	Notice  string    `json:"notice"`
	Version string    `json:"version"`
	Edited  time.Time `json:"edited"`
}

type question struct {
	Operation string          `json:"operation"`
	Request   json.RawMessage `json:"request"`
}

type answer struct {
	Origin
	Result any    `json:"result"`
	Error  string `json:"error"`
}

// fullVersion also tells apart the builds that have no version of their own.
func fullVersion(version string) string { return version + " " + index.Build() }
