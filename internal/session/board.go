package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/scratch"
)

// A server leaves a notice in the cache folder, which holds the path of its socket. The socket itself is in a
// private temporary folder, as its path must be short.

// noticeBoard returns the folder with the notices of those that serve a root.
func noticeBoard(root string) (string, error) {
	boards, err := boardsDir()
	if err != nil {
		return "", err
	}
	root, err = filepath.EvalSymlinks(root)
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(boards, hex.EncodeToString(sum[:12])), err
}

func boardsDir() (string, error) {
	cache, err := index.CacheDir()
	return filepath.Join(cache, "editors"), err
}

// post tries again if the board, still empty, is taken away under it.
func post(notice, socket string) (err error) {
	for range 8 {
		if err = os.MkdirAll(filepath.Dir(notice), 0o700); err == nil {
			err = os.WriteFile(notice, []byte(socket), 0o600)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// call connects to the server of a notice, or returns nil. It takes down the notice of one that has died.
func call(ctx context.Context, notice string) net.Conn {
	text, err := os.ReadFile(notice)
	socket := string(text)
	if err != nil || filepath.Base(socket) != socketName {
		return nil
	}
	conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "unix", socket)
	if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, fs.ErrNotExist) {
		takeDown(notice, socket)
	}
	return conn
}

// takeDown removes a notice and its socket, and the folders that this leaves empty. What is left over does no harm.
func takeDown(notice, socket string) {
	scratch.Reclaim(filepath.Dir(socket))
	board := filepath.Dir(notice)
	for _, name := range []string{socket, filepath.Dir(socket), notice, board, filepath.Dir(board)} {
		_ = os.Remove(name)
	}
}

var boardNames = regexp.MustCompile(`^[0-9a-f]{24}$`)

// SweepBoards removes what the servers that died have left behind, whatever their roots.
func SweepBoards(ctx context.Context) {
	dir, err := boardsDir()
	if err != nil {
		return
	}
	boards, _ := os.ReadDir(dir) // there is none until an editor has been here
	for _, board := range boards {
		if !board.IsDir() || !boardNames.MatchString(board.Name()) {
			continue
		}
		notices, _ := os.ReadDir(filepath.Join(dir, board.Name()))
		for _, notice := range notices {
			if !notice.Type().IsRegular() {
				continue
			}
			if conn := call(ctx, filepath.Join(dir, board.Name(), notice.Name())); conn != nil {
				_ = conn.Close()
			}
		}
		_ = os.Remove(filepath.Join(dir, board.Name())) // if it is empty
	}
}
