package source

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 2 << 20

var (
	errTooLarge = fmt.Errorf("larger than %d MiB", MaxFileSize>>20)
	errBinary   = errors.New("binary data")
)

// Hash is the id that git would give a file's normalised text, so that it can
// be compared with a commit's listing without reading the commit's files.
type Hash [sha1.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Content is a file's text: UTF-8, with LF line ends and no byte-order mark.
type Content struct {
	Text []byte
	Hash Hash
}

// NewContent normalises raw, which it neither keeps nor changes. The text of
// its error is a short reason, fit to show beside the file's name.
func NewContent(raw []byte) (Content, error) {
	if len(raw) > MaxFileSize {
		return Content{}, errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return Content{}, errBinary
	}
	if !utf8.Valid(text) {
		// One U+FFFD for each bad byte keeps the columns that an editor shows.
		text = []byte(string(bytes.Runes(text)))
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return Content{Text: text, Hash: blobID(text)}, nil
}

func blobID(text []byte) Hash {
	digest := sha1.New()
	digest.Write(fmt.Appendf(nil, "blob %d\x00", len(text)))
	digest.Write(text)
	return Hash(digest.Sum(nil))
}
