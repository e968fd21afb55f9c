package lsptest

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
)

// A Process is a client of a server that runs as a child, on its standard input and output.
type Process struct {
	*Client
	cmd    *exec.Cmd
	exited chan struct{}
}

// Spawn starts cmd and connects to it. The caller must see to its end, with Wait or Kill.
func Spawn(cmd *exec.Cmd, root string) (*Process, error) {
	// Not StdoutPipe, which cmd.Wait closes with the server's last words unread.
	fromServer, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout = stdout
	toServer, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		fromServer.Close()
		return nil, err
	}
	p := &Process{Client: Connect(pipes{fromServer, toServer}, root), cmd: cmd, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// Pid returns the id of the server's process.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Wait returns the server's exit code and use of resources, once it has ended by itself.
func (p *Process) Wait(ctx context.Context) (*os.ProcessState, error) {
	select {
	case <-p.exited:
		return p.cmd.ProcessState, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Kill ends the server, if it still runs, and waits for that.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
	p.Close()
}

type pipes struct {
	io.ReadCloser
	io.WriteCloser
}

func (p pipes) Close() error { return errors.Join(p.WriteCloser.Close(), p.ReadCloser.Close()) }
