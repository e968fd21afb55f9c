//go:build linux

package faults

import (
	"encoding/json"

	"github.com/faultline/faultline/internal/lsptest"
)

// editor is the client of a language server that measures changes from the branch main.
type editor struct {
	*lsptest.Process
	m   machine
	log *log
}

func (m machine) editor() editor {
	m.Helper()
	cmd, log := m.command("lsp")
	server, err := lsptest.Spawn(cmd, m.root)
	m.must(err)
	m.Cleanup(server.Kill)
	e := editor{server, m, log}
	_, err = e.Initialize(m.soon(), object{"initializationOptions": object{"base": "main"}})
	e.must(err)
	return e
}

func (e editor) must(err error) {
	e.m.Helper()
	if err != nil {
		e.m.Fatalf("%v\n%s", err, e.log)
	}
}

// ask returns the JSON of a command's result.
func (e editor) ask(command string) string {
	e.m.Helper()
	var result json.RawMessage
	e.must(e.Command(e.m.soon(), "faultline."+command, nil, &result))
	return string(result)
}

// settle waits until all that was sent has been indexed and published.
func (e editor) settle() { e.ask("blastRadius") }

// quit requires a clean end, and returns what the server logged.
func (e editor) quit() string {
	e.m.Helper()
	e.must(e.Shutdown(e.m.soon()))
	state, err := e.Wait(e.m.soon())
	if e.must(err); !state.Success() {
		e.m.Fatalf("the server ended with %v\n%s", state, e.log)
	}
	return e.log.String()
}

// quitQuietly also requires that the server had nothing to complain of.
func (e editor) quitQuietly() {
	e.m.Helper()
	if log, shown := e.quit(), e.Received("window/showMessage"); log != "" || len(shown) > 0 {
		e.m.Errorf("the server complained:\n%s%s", log, shown)
	}
}
