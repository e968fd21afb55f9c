//go:build linux

package faults

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// wire is the bare pipes of a server, for a client that behaves as no library would.
type wire struct {
	machine
	protocol string // lsp or mcp
	in, out  *os.File
	replies  *bufio.Reader
	log      *log
	// parent stands for the editor or agent. The pipes outlive it, as when its other children have them too.
	parent *exec.Cmd
	pid    int
	ids    int
}

func forBothProtocols(t *testing.T, test func(*wire)) {
	t.Helper()
	for _, protocol := range []string{"lsp", "mcp"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			test(small(t).wire(protocol))
		})
	}
}

// small has a function that many lines call.
func small(t *testing.T) machine {
	m := machine{T: t, root: t.TempDir()}
	m.write("store.py", "def find(key): ...\n")
	m.write("api.py", "from store import find\n"+strings.Repeat("find(1)\n", 300))
	m.git("init", "-q", "-b", "main")
	m.commit()
	return m.elsewhere()
}

func (m machine) wire(protocol string, flags ...string) *wire {
	stdin, in, err := os.Pipe()
	m.must(err)
	out, stdout, err := os.Pipe()
	m.must(err)
	w := &wire{machine: m, protocol: protocol, in: in, out: out, replies: bufio.NewReader(out)}

	w.parent, w.log = m.command(append(flags, protocol)...)
	const script = `exec 3<&0; "$@" <&3 & echo $!; exec <&- >&- 3<&-; wait $!`
	w.parent.Path, w.parent.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, w.parent.Args...)
	w.parent.Stdin, w.parent.Stdout, w.parent.SysProcAttr = stdin, stdout, &syscall.SysProcAttr{Setpgid: true}
	w.parent.Cancel = func() error { return syscall.Kill(-w.parent.Process.Pid, syscall.SIGKILL) }
	m.must(w.parent.Start())
	stdin.Close()
	stdout.Close()
	m.must(in.SetDeadline(time.Now().Add(patience)))
	m.must(out.SetDeadline(time.Now().Add(patience)))
	m.Cleanup(func() {
		in.Close()
		out.Close()
		_ = w.parent.Wait()
	})
	_, err = fmt.Fscanln(w.replies, &w.pid)
	m.must(err)
	return w
}

func (w *wire) frame(body string) string {
	if w.protocol == "mcp" {
		return body + "\n"
	}
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (w *wire) trySend(message object) error {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	w.must(err)
	_, err = w.in.WriteString(w.frame(string(body)))
	return err
}

func (w *wire) notify(method string, params object) {
	w.Helper()
	w.must(w.trySend(object{"method": method, "params": params}))
}

func (w *wire) tryRequest(method string, params object) error {
	w.ids++
	return w.trySend(object{"id": w.ids, "method": method, "params": params})
}

// call returns the reply, and passes over all else.
func (w *wire) call(method string, params object) string {
	w.Helper()
	w.must(w.tryRequest(method, params))
	for {
		var reply struct {
			ID     int
			Method string
		}
		text := w.receive()
		if w.must(json.Unmarshal([]byte(text), &reply)); reply.ID == w.ids && reply.Method == "" {
			return text
		}
	}
}

func (w *wire) receive() string {
	w.Helper()
	line, err := w.replies.ReadString('\n')
	if err != nil {
		w.Fatalf("%v\n%s", err, w.log)
	}
	if w.protocol == "mcp" {
		return line
	}
	var length int
	_, err = fmt.Sscanf(line, "Content-Length: %d", &length)
	w.must(err)
	body := make([]byte, len("\r\n")+length)
	_, err = io.ReadFull(w.replies, body)
	w.must(err)
	return string(body)
}

func (w *wire) greet() {
	if w.protocol == "mcp" {
		w.call("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "1"}})
		w.notify("notifications/initialized", object{})
		return
	}
	can := object{"window": object{"workDoneProgress": true}}
	w.call("initialize", object{"processId": w.parent.Process.Pid, "rootUri": lsptest.URI(w.root), "capabilities": can})
	w.notify("initialized", object{})
}

// question is a request to run an operation.
func (w *wire) question(operation string) (method string, params object) {
	if w.protocol == "mcp" {
		return "tools/call", object{"name": operation, "arguments": object{}}
	}
	return "workspace/executeCommand", object{"command": "faultline." + operation}
}

func (w *wire) expectEnd() {
	w.Helper()
	w.eventually("the server ends", func() bool { return hasEnded(w.pid) })
	w.expectNothingLeft()
}

func (m machine) expectNothingLeft() {
	m.Helper()
	if left, _ := os.ReadDir(m.temp); len(left) > 0 {
		m.Errorf("the temporary folder still has %v", left)
	}
}

func (m machine) contains(text, phrase string) {
	m.Helper()
	if !strings.Contains(text, phrase) {
		m.Fatalf("want %q in:\n%.2000s", phrase, text)
	}
}
