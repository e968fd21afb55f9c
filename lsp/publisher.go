package lsp

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// sheet is the diagnostics of one file.
type sheet struct {
	uri         string
	diagnostics []protocol.Diagnostic
	// opened makes a sheet differ after its file is opened or closed, at which
	// some editors forget what they were sent.
	opened int
}

// publisher sends the diagnostics that differ from those that the client has.
// All folders share one, as a file can be in several.
type publisher struct {
	client *client

	mu       sync.Mutex
	byFolder map[*folder]map[string]sheet
	sent     map[string]sheet
}

func newPublisher(c *client) *publisher {
	return &publisher{client: c, byFolder: map[*folder]map[string]sheet{}}
}

// publish replaces all sheets of a folder. It waits for the client, so that a
// slow one is sent the latest diagnostics and not all that there have been.
func (p *publisher) publish(f *folder, sheets map[string]sheet) {
	p.replace(f, sheets)
	p.client.stream.out.Wait(f.life)
}

func (p *publisher) replace(f *folder, sheets map[string]sheet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byFolder[f] = sheets; len(sheets) == 0 {
		delete(p.byFolder, f)
	}
	due := p.merge()

	var messages []any
	for _, file := range slices.Sorted(maps.Keys(p.sent)) {
		if uri := p.sent[file].uri; uri != due[file].uri {
			messages = append(messages, protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(due)) {
		if s := due[file]; !reflect.DeepEqual(s, p.sent[file]) {
			messages = append(messages, protocol.PublishDiagnosticsParams{URI: s.uri, Diagnostics: s.diagnostics})
		}
	}
	p.sent = due
	p.client.notify(protocol.ServerTextDocumentPublishDiagnostics, messages...)
}

// merge lets a folder inside another add only what that one does not say.
func (p *publisher) merge() map[string]sheet {
	merged := map[string]sheet{}
	for _, f := range slices.SortedFunc(maps.Keys(p.byFolder), byRoot) {
		for file, s := range p.byFolder[f] {
			if outer, ok := merged[file]; ok {
				news := slices.DeleteFunc(slices.Clone(s.diagnostics), outer.has)
				s = sheet{outer.uri, slices.Concat(outer.diagnostics, news), outer.opened}
			}
			merged[file] = s
		}
	}
	return merged
}

func (s sheet) has(d protocol.Diagnostic) bool {
	return slices.ContainsFunc(s.diagnostics, func(own protocol.Diagnostic) bool { return own.Range == d.Range && *own.Code == *d.Code })
}
