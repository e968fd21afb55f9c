package lsp

import (
	"fmt"
	"sync"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// progress shows that a folder is being indexed.
type progress struct {
	client *client
	title  string

	mu      sync.Mutex
	token   string // empty while nothing is shown
	percent protocol.UInteger
}

// report begins to show progress, if it is not shown yet. The total is zero while it is not known.
func (p *progress) report(done, total int) {
	if !p.client.Capabilities.Window.WorkDoneProgress {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.token == "" {
		p.token, p.percent = fmt.Sprint(serverName, "/", p.client.tokens.Add(1)), 0
		// Clients take messages in order, so indexing need not wait for the answer.
		p.client.ask(protocol.ServerWindowWorkDoneProgressCreate, protocol.WorkDoneProgressCreateParams{Token: protocol.ProgressToken{Value: p.token}})
		p.send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: p.title, Percentage: new(p.percent)})
	}
	const step = 5
	// The last part is for linking, which cannot be counted.
	if percent := protocol.UInteger(90 * done / max(total, 1)); percent >= p.percent+step || done == total && percent > p.percent {
		p.percent = percent
		p.send(protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprintf("%d of %d files", done, total)), Percentage: &percent})
	}
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.token != "" {
		p.send(protocol.WorkDoneProgressEnd{Kind: "end"})
		p.token = ""
	}
}

func (p *progress) send(value any) {
	p.client.notify(protocol.MethodProgress, protocol.ProgressParams{Token: protocol.ProgressToken{Value: p.token}, Value: value})
}
