package source

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// keepsOrder says that events are queued before the call that causes them returns, and all in one queue.
const keepsOrder = true

const (
	cureLimit   = "raise fs.inotify.max_user_watches with sysctl"
	cureRefused = "close other programs that watch files, or raise fs.inotify.max_user_instances with sysctl"
	cureLost    = "raise fs.inotify.max_queued_events with sysctl"
)

// fairShare is a quarter of the watches that all of this user's programs have between them.
func fairShare() int {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		limit = 8192 // the least that kernels come with
	}
	return limit / 4
}

func watchCost(string) int { return 1 }

// isRemote reports whether a folder may change without this kernel's knowing, as on NFS, 9p and FUSE.
func isRemote(dir string) bool {
	const zfs = 0x2fc12fc1
	var system unix.Statfs_t
	if err := unix.Statfs(dir, &system); err != nil {
		return !isGone(err)
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return false
	}
	return true
}
