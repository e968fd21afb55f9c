package peer

import (
	"io"
	"strings"
	"testing"
)

func TestAnUrgentMessageOvertakesTheBacklog(t *testing.T) {
	in, out := io.Pipe()
	o := NewOutbox(out, func() {})
	for _, letter := range "abc" {
		_, _ = o.Write([]byte(strings.Repeat(string(letter), portion)))
	}
	_, _ = o.WriteFirst([]byte("!"))
	all := make([]byte, 3*portion+1)
	if _, err := io.ReadFull(in, all); err != nil {
		t.Fatal(err)
	}
	if at := strings.IndexByte(string(all), '!'); at != 0 && at != portion || all[len(all)-1] != 'c' {
		t.Errorf("it came at %d, and the last byte is %c", at, all[len(all)-1])
	}
}
