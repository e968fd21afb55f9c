package lsp

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// document is one version of an open file. It never changes.
type document struct {
	uri  string // as the client spells it
	text []byte // as the client has it, with its line ends
	// The server's count of edits when the file was opened, and at this version.
	opened, edited int
	version        protocol.Integer // as the client counts
}

const byteOrderMark = "\uFEFF"

// margin returns the columns of a line that the client counts and the index does not.
func (d *document) margin(line protocol.UInteger) protocol.UInteger {
	if d != nil && line == 0 && bytes.HasPrefix(d.text, []byte(byteOrderMark)) {
		return 1
	}
	return 0
}

// offsetOf returns the byte at a position. Lines end in "\n", "\r\n" or "\r".
// A position past the end of a line, or of the text, stands for that end.
func offsetOf(text []byte, at protocol.Position) int {
	i := 0
	for line := at.Line; line > 0 && i < len(text); i++ {
		if text[i] == '\n' || text[i] == '\r' && !bytes.HasPrefix(text[i+1:], []byte{'\n'}) {
			line--
		}
	}
	for column := int(at.Character); i < len(text) && text[i] != '\n' && text[i] != '\r'; {
		r, size := utf8.DecodeRune(text[i:])
		if column -= utf16.RuneLen(r); column < 0 {
			break
		}
		i += size
	}
	return i
}

// edit returns a new text.
func edit(text []byte, change any) []byte {
	if whole, ok := change.(protocol.TextDocumentContentChangeEventWhole); ok {
		return []byte(whole.Text)
	}
	part := change.(protocol.TextDocumentContentChangeEvent)
	start, end := offsetOf(text, part.Range.Start), offsetOf(text, part.Range.End)
	return slices.Concat(text[:min(start, end)], []byte(part.Text), text[max(start, end):])
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) error {
	file, ok := pathOf(params.TextDocument.URI)
	if !ok {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.edits++
	s.setDocument(file, &document{params.TextDocument.URI, []byte(params.TextDocument.Text), s.edits, s.edits, params.TextDocument.Version})
	if s.adopting {
		s.adoptFolderOf(file)
	}
	return nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	file, ok := pathOf(params.TextDocument.URI)
	if !ok {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documents[file] == nil {
		return fmt.Errorf("%s is not open", file)
	}
	s.edits++
	next := *s.documents[file]
	next.edited, next.version = s.edits, params.TextDocument.Version
	for _, change := range params.ContentChanges {
		next.text = edit(next.text, change)
	}
	s.setDocument(file, &next)
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	if file, ok := pathOf(params.TextDocument.URI); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.setDocument(file, nil)
	}
	return nil
}

// setDocument gives a version of a file, or nil if it is closed, to each folder that holds it.
func (s *server) setDocument(file string, d *document) {
	if s.documents[file] = d; d == nil {
		delete(s.documents, file)
	}
	for f, path := range holding(s.folders, file) {
		f.setDocument(path, d)
	}
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	s.touch(params.TextDocument.URI)
	return nil
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	uris := make([]string, len(params.Changes))
	for i, event := range params.Changes {
		uris[i] = event.URI
	}
	s.touch(uris...)
	return nil
}

func (s *server) touch(uris ...string) {
	touched := map[*folder][]string{}
	for _, uri := range uris {
		if file, ok := pathOf(uri); ok {
			for f, path := range holding(s.allFolders(), file) {
				touched[f] = append(touched[f], path)
			}
		}
	}
	for f, paths := range touched {
		f.Workspace.Touch(paths...)
		f.wake()
	}
}
