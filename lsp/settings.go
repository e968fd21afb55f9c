package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// The values of the setting "lenses".
const (
	allLenses     = "all"
	changedLenses = "changed"
	noLenses      = "off"
)

// settings are the user's choices for one folder.
type settings struct {
	Base        string
	Lenses      string
	SliceBudget int // zero for the default
	Exclude     []string

	mistakes []string // each of which left a setting at its default
}

// parseSettings lays each object over those before it. An object has the keys
// themselves, or has them under the server's name. Keys of others are ignored.
func parseSettings(layers ...json.RawMessage) settings {
	values := map[string]json.RawMessage{}
	for _, layer := range layers {
		object := asObject(layer)
		if section, ok := object[serverName]; ok {
			object = asObject(section)
		}
		maps.Copy(values, object)
	}

	s := settings{Lenses: allLenses}
	read(&s, values, "base", &s.Base, "a git ref, as a string", func(string) bool { return true })
	read(&s, values, "lenses", &s.Lenses, `"all", "changed" or "off"`, func(mode string) bool {
		return mode == allLenses || mode == changedLenses || mode == noLenses
	})
	read(&s, values, "sliceBudget", &s.SliceBudget, "a number of tokens", func(tokens int) bool { return tokens >= 0 })
	read(&s, values, "exclude", &s.Exclude, "a list of globs", func(globs []string) bool {
		return !slices.ContainsFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) })
	})
	return s
}

// asObject returns nil for what is not an object, such as Lua's empty table.
func asObject(text json.RawMessage) (object map[string]json.RawMessage) {
	_ = json.Unmarshal(text, &object)
	return object
}

func read[T any](s *settings, values map[string]json.RawMessage, key string, into *T, want string, valid func(T) bool) {
	text, given := values[key]
	if !given {
		return
	}
	value := *into // which null leaves as it is
	if json.Unmarshal(text, &value) != nil || !valid(value) {
		s.mistakes = append(s.mistakes, fmt.Sprintf("the setting %s is ignored: it must be %s, not %s", key, want, text))
		return
	}
	*into = value
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Without settings, it only says that they should be asked for again.
	if params.Settings != nil {
		s.pushed, err = json.Marshal(params.Settings)
	}
	for _, f := range s.folders {
		f.note(func() { f.reconfigure = true })
	}
	return err
}

// settingsTimeout keeps a client that does not answer from stopping the index.
const settingsTimeout = 5 * time.Second

// readSettings asks the client for the folder's own settings, which win over those that it sent.
func (f *folder) readSettings() settings {
	s := f.server
	var pulled []json.RawMessage
	if s.client.Capabilities.Workspace.Configuration {
		ctx, cancel := context.WithTimeout(f.life, settingsTimeout)
		defer cancel()
		asked := protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{ScopeURI: &f.uri, Section: new(serverName)}}}
		if err := s.client.conn.Call(ctx, protocol.ServerWorkspaceConfiguration, asked, &pulled); err != nil && f.life.Err() == nil {
			slog.Warn("the editor did not give its settings", "error", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return parseSettings(append([]json.RawMessage{s.initial, s.pushed}, pulled...)...)
}
