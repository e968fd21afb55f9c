// Package live runs real applications on a loopback port and sends them requests,
// so that tests and benchmarks can compare what Faultline says with what happens.
//
// Invariant: the product itself never imports it.
package live

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os/exec"
	"time"
)

const longestStart = 2 * time.Minute

// A Starter returns the command that serves an application on a loopback port, with its data in an empty folder.
type Starter func(ctx context.Context, port int, data string) (*exec.Cmd, error)

// Server is an application that is running.
type Server struct {
	URL string

	process *exec.Cmd
	ended   chan struct{}
	output  bytes.Buffer
}

// Serve starts an application, and waits until it listens.
func Serve(ctx context.Context, start Starter, data string) (*Server, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	if err := listener.Close(); err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + address.String(), ended: make(chan struct{})}
	if s.process, err = start(ctx, address.Port, data); err != nil {
		return nil, err
	}
	s.process.Stdout, s.process.Stderr = &s.output, &s.output
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = s.process.Wait() // it is meant to be killed
		close(s.ended)
	}()
	for deadline := time.After(longestStart); ; {
		select {
		case <-s.ended:
			return nil, fmt.Errorf("the server ended:\n%s", s.Stop())
		case <-deadline:
			return nil, fmt.Errorf("the server did not start:\n%s", s.Stop())
		case <-time.After(20 * time.Millisecond):
			if conn, err := net.DialTCP("tcp", nil, address); err == nil {
				return s, conn.Close()
			}
		}
	}
}

// Stop ends the server, and returns all that it printed.
func (s *Server) Stop() string {
	_ = s.process.Process.Kill() // it may have ended
	<-s.ended
	return s.output.String()
}
