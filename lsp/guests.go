package lsp

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/faultline/faultline/internal/session"
)

// host lets the command line and agents ask about the folder, for as long as it is open.
func (f *folder) host() {
	host := session.Host{
		Service: &f.Service, Version: f.server.options.Version, Editor: cmp.Or(f.server.client.greeting.ClientInfo.Name, "an editor"),
		Rescan: f.rescan,
		Edited: func() time.Time {
			f.mu.Lock()
			defer f.mu.Unlock()
			return f.edited
		},
	}
	if err := host.Serve(f.life); err != nil && f.life.Err() == nil {
		slog.Warn("the command line and agents will not see unsaved buffers", "root", f.root, "error", err)
	}
}
