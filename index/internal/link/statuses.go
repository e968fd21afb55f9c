package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Raises says that a site may end a request by raising an HTTP status.
func (l *FileLinker) Raises(site facts.ExprID, status int) {
	l.add(graph.Edge{To: graph.StatusKey(status), Site: site, Kind: graph.References, Flags: graph.Implicit})
}
