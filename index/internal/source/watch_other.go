//go:build !linux

package source

import (
	"os"
	"runtime"
)

// keepsOrder is false, as neither kqueue nor Windows orders the events of different folders.
const keepsOrder = false

const (
	cureLimit   = "open a smaller folder"
	cureRefused = "close other programs that watch files"
	cureLost    = "open a smaller folder"
)

func fairShare() int { return 16_000 }

// watchCost counts a folder's files too where the system is kqueue, which
// holds a descriptor for each. Those are scarcer than watches.
func watchCost(dir string) int {
	if runtime.GOOS == "windows" {
		return 1
	}
	children, _ := os.ReadDir(dir)
	return 2 * (1 + len(children))
}

func isRemote(string) bool { return false }
