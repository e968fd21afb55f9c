package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// narrow keeps little in a pipe or a socket. No reply can overtake what is there.
func narrow(out *os.File) {
	const size = 8 << 10
	if raw, err := out.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // one of the two fits, and neither is needed
			_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size)
			_ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_SNDBUF, size)
		})
	}
}
