package lsp

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// pathOf returns the absolute path that a URI names, if it names a file.
func pathOf(uri string) (string, bool) {
	p, ok := parseFileURI(uri, onWindows)
	return filepath.Clean(filepath.FromSlash(p)), ok
}

// uriOf is the inverse of pathOf.
func uriOf(file string) string { return formatFileURI(filepath.ToSlash(file), onWindows) }

// parseFileURI returns a path with forward slashes.
func parseFileURI(uri string, windows bool) (string, bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || !path.IsAbs(u.Path) || strings.ContainsRune(u.Path, 0) {
		return "", false
	}
	switch p := u.Path; {
	case u.Host != "" && u.Host != "localhost":
		return "//" + u.Host + p, windows
	case windows && hasDrive(p[1:]):
		// Editors disagree on the case of the letter, even with themselves.
		return strings.ToUpper(p[1:2]) + p[2:], true
	default:
		return p, true
	}
}

func formatFileURI(p string, windows bool) string {
	switch {
	case windows && strings.HasPrefix(p, "//"):
		return "file:" + escapePath(p)
	case windows && hasDrive(p):
		return "file:///" + p[:2] + escapePath(p[2:])
	}
	return "file://" + escapePath(p)
}

func hasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' }

// escapePath escapes more than net/url does: all that editors do, and with it
// all that could end a link in Markdown.
func escapePath(p string) string {
	var escaped strings.Builder
	for _, c := range []byte(p) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("/-._~", c) >= 0 {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}

// within returns file as the index of root names it, if it is inside root or is root.
func within(root, file string) (string, bool) {
	relative, err := filepath.Rel(root, file)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
