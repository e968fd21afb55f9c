package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// usage is what one run of a program cost, with the children that it waited for.
type usage struct {
	wall   time.Duration
	state  *os.ProcessState
	stderr string
}

func (u usage) cpu() time.Duration { return u.state.UserTime() + u.state.SystemTime() }

// run runs cmd to its end. An error holds what it wrote to standard error.
func run(cmd *exec.Cmd) (usage, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	began := time.Now()
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", cmd, err, strings.TrimSpace(stderr.String()))
	}
	return usage{time.Since(began), cmd.ProcessState, stderr.String()}, nil
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	cmd.Stdout = &stdout
	_, err := run(cmd)
	return strings.TrimSpace(stdout.String()), err
}
