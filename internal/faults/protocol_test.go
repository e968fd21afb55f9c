//go:build linux

package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/testenv"
)

func TestNonsenseIsRefusedAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	forBothProtocols(t, func(w *wire) {
		w.contains(w.call(w.question("check")), `"error"`) // before initialize
		for body, code := range map[string]string{`{"id": 1,`: "-32700", "\xff\x00": "-32700", `{"id": 2}`: "-32600", "7": "-32600"} {
			_, err := w.in.WriteString(w.frame(body))
			w.must(err)
			w.contains(w.receive(), code)
		}
		w.greet()
		w.contains(w.call("no/such", object{}), "-32601")
		w.contains(w.call(w.question("check")), `"result"`)
	})
}

func TestStrangeDocumentsSpoilNoAnswer(t *testing.T) {
	t.Parallel()
	m := small(t)
	e, ctx := m.editor(), m.soon()
	want := e.ask("check")
	e.must(e.Open(ctx, "store.py"))
	far := lsptest.Position{Line: 1<<31 - 1, Character: 1<<31 - 1}
	beyond := lsptest.Range{Start: far, End: far}
	for _, uri := range []string{
		e.URI("store.py"), e.URI("api.py"), e.URI("missing.py"), e.URI("../outside.py"), e.URI("."), e.URI("nul\x00.py"),
		"untitled:Untitled-1", "git:" + m.path("store.py") + "?ref=HEAD", "file:store.py", "file:///%zz", "",
	} {
		document := object{"uri": uri}
		// The first is open, and is given a line that changes nothing. The others are not.
		e.must(e.Notify(ctx, "textDocument/didChange", object{"textDocument": document, "contentChanges": []object{{"range": beyond, "text": "\n"}}}))
		e.must(e.Notify(ctx, "textDocument/didSave", object{"textDocument": document}))
		for _, method := range []string{"hover", "codeLens", "codeAction", "prepareCallHierarchy"} {
			params := object{"textDocument": document, "position": far, "range": beyond, "context": object{"diagnostics": []object{}}}
			if err := e.Call(ctx, "textDocument/"+method, params, nil); err != nil && !strings.Contains(err.Error(), "still being indexed") {
				t.Errorf("%q: %v", uri, err)
			}
		}
		for _, argument := range []object{{"uri": uri, "position": far}, {"uri": uri, "ranges": []lsptest.Range{beyond, {Start: far}}}} {
			for _, command := range []string{"slice", "impact", "locations", "trace"} {
				if err := e.Command(ctx, "faultline."+command, argument, nil); err != nil && strings.Contains(err.Error(), "internal error") {
					t.Errorf("%s of %v: %v", command, argument, err)
				}
			}
		}
		if !strings.HasPrefix(uri, "file:///") {
			e.must(e.Notify(ctx, "textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": "def find(): ...\n"}}))
		}
	}
	m.same("check", e.ask("check"), want)
	if log := e.quit(); strings.Contains(log, "level=ERROR") {
		t.Error(log)
	}
}

const flood = 100 << 20

// pour writes a text over and over, until the server hangs up or has had a flood, which it must not keep.
func (w *wire) pour(text string) {
	chunk := []byte(strings.Repeat(text, 1<<20/len(text)))
	for range flood / len(chunk) {
		w.expectMemoryUnder(flood)
		if _, err := w.in.Write(chunk); err != nil {
			return
		}
	}
}

func (w *wire) expectMemoryUnder(bytes int) {
	w.Helper()
	if peak := memoryOf(w.pid, "VmHWM") << 10; peak > bytes && !testenv.Racing() {
		w.Fatalf("the server has taken %d MiB", peak>>20)
	}
}

func TestBrokenFramesEndTheServerWithTheirCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ protocol, first, endless, cause string }{
		"no length":       {"lsp", "Content-Type: text\r\n\r\n", "{}", `Content-Length \"\"`},
		"negative length": {"lsp", "Content-Length: -1\r\n\r\n", "{}", `Content-Length \"-1\"`},
		"endless header":  {"lsp", "Content-Length: ", "1", "longer than 4096 bytes"},
		"endless line":    {"mcp", `{"method": "`, "x", "larger than 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := small(t).wire(c.protocol)
			w.greet()
			_, err := w.in.WriteString(c.first)
			w.must(err)
			w.pour(c.endless)
			w.expectEnd()
			_ = w.parent.Wait() // for the last of the log
			w.contains(w.log.String(), c.cause)
		})
	}
}

func TestAHugeMessageIsPassedOver(t *testing.T) {
	t.Parallel()
	w := small(t).wire("lsp")
	_, err := fmt.Fprintf(w.in, "Content-Length: %d\r\n\r\n", flood)
	w.must(err)
	w.pour(" ")
	w.contains(w.receive(), "more than 64 MiB was ignored")
	w.greet()
	w.contains(w.call(w.question("check")), `"result"`)
}
