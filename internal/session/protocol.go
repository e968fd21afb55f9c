package session

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/faultline/faultline/index"
)

// A server leaves a notice in the cache folder, which holds the path of its socket. The socket itself is in a
// private temporary folder, as its path must be short. On each connection the server greets, and answers one question.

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

// noticeBoard returns the folder with the notices of those that serve a root.
func noticeBoard(root string) (string, error) {
	cache, err := index.CacheDir()
	if err != nil {
		return "", err
	}
	root, err = filepath.EvalSymlinks(root)
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(cache, "editors", hex.EncodeToString(sum[:12])), err
}

// fullVersion also tells apart the builds that have no version of their own.
func fullVersion(version string) string { return version + " " + index.Build() }
