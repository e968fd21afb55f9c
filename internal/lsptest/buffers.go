package lsptest

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"
)

type buffer struct {
	text    string
	version int
}

var languages = map[string]string{
	".py": "python", ".pyi": "python", ".go": "go",
	".ts": "typescript", ".tsx": "typescriptreact", ".js": "javascript", ".jsx": "javascriptreact",
}

// Open opens a file as it is on disk.
func (c *Client) Open(ctx context.Context, file string) error {
	text, err := os.ReadFile(c.path(file))
	if err != nil {
		return err
	}
	// Editors keep the byte-order mark out of the buffer.
	return c.OpenText(ctx, file, strings.TrimPrefix(string(text), "\uFEFF"))
}

// OpenText opens a buffer with the given text. Its file need not exist.
func (c *Client) OpenText(ctx context.Context, file, text string) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	if c.buffers[file] != nil {
		return fmt.Errorf("%s is already open", file)
	}
	c.buffers[file] = &buffer{text: text}
	document := Object{"uri": c.URI(file), "languageId": languages[path.Ext(file)], "version": 0, "text": text}
	return c.Notify(ctx, "textDocument/didOpen", Object{"textDocument": document})
}

// Text returns the text of a buffer, or "" if the file is not open.
func (c *Client) Text(file string) string {
	c.editing.Lock()
	defer c.editing.Unlock()
	if b := c.buffers[file]; b != nil {
		return b.text
	}
	return ""
}

// Edit types text over the bytes from start to end of a buffer, as one incremental change.
func (c *Client) Edit(ctx context.Context, file string, start, end int, text string) error {
	return c.withBuffer(file, func(b *buffer) error { return c.change(ctx, file, b, start, end, text) })
}

// Replace types text over old, which the buffer must hold exactly once.
func (c *Client) Replace(ctx context.Context, file, old, text string) error {
	return c.withBuffer(file, func(b *buffer) error {
		if count := strings.Count(b.text, old); count != 1 {
			return fmt.Errorf("%s holds %q %d times, want once", file, old, count)
		}
		start := strings.Index(b.text, old)
		return c.change(ctx, file, b, start, start+len(old), text)
	})
}

// Save writes a buffer to disk.
func (c *Client) Save(ctx context.Context, file string) error {
	return c.withBuffer(file, func(b *buffer) error {
		if err := os.WriteFile(c.path(file), []byte(b.text), 0o644); err != nil {
			return err
		}
		return c.Notify(ctx, "textDocument/didSave", Object{"textDocument": c.Document(file)})
	})
}

// CloseFile closes a buffer, and drops what was not saved.
func (c *Client) CloseFile(ctx context.Context, file string) error {
	return c.withBuffer(file, func(*buffer) error {
		delete(c.buffers, file)
		return c.Notify(ctx, "textDocument/didClose", Object{"textDocument": c.Document(file)})
	})
}

func (c *Client) withBuffer(file string, use func(*buffer) error) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	b := c.buffers[file]
	if b == nil {
		return fmt.Errorf("%s is not open", file)
	}
	return use(b)
}

func (c *Client) change(ctx context.Context, file string, b *buffer, start, end int, text string) error {
	span := Range{PositionOf(b.text, start), PositionOf(b.text, end)}
	b.text = b.text[:start] + text + b.text[end:]
	b.version++
	return c.Notify(ctx, "textDocument/didChange", Object{
		"textDocument":   Object{"uri": c.URI(file), "version": b.version},
		"contentChanges": []Object{{"range": span, "text": text}},
	})
}
