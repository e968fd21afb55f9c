package main

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const module = "github.com/faultline/faultline"

// A tool is a program that is measured.
type tool string

const (
	faultline tool = "Faultline"
	bareParse tool = "bare parse"
	codegraph tool = "codegraph"
	ty        tool = "ty"
	// small is Faultline again, on the corpus that a large one is beside.
	small tool = "small corpus"
)

var (
	tools   = []tool{faultline, bareParse, codegraph, ty}
	columns = append(slices.Clone(tools), small)
)

func (t tool) isPeer() bool { return t == codegraph || t == ty }

// Without these codegraph reports home, may download itself, and leaves its work to a daemon that we cannot time.
var codegraphEnv = []string{
	"DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1",
	"CODEGRAPH_NO_DOWNLOAD=1", "CODEGRAPH_NO_DAEMON=1",
}

func (b *bench) command(ctx context.Context, t tool, w *workspace, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.programs[t], args...)
	cmd.Dir = w.root
	cmd.WaitDelay = time.Second
	switch t {
	case faultline:
		cmd.Env = append(cmd.Environ(), "FAULTLINE_CACHE_DIR="+w.cache)
	case codegraph:
		cmd.Env = append(cmd.Environ(), codegraphEnv...)
	}
	return cmd
}

func (b *bench) findPrograms(ctx context.Context) error {
	packages := []string{module + "/bench/bareparse"}
	if b.faultline == "" {
		packages = append(packages, module+"/cmd/faultline")
	}
	bin := filepath.Join(b.scratch, "bin") + string(filepath.Separator)
	if _, err := run(exec.CommandContext(ctx, "go", append([]string{"build", "-o", bin}, packages...)...)); err != nil {
		return err
	}

	names := map[tool]string{
		faultline: cmp.Or(b.faultline, bin+"faultline"), bareParse: bin + "bareparse",
		codegraph: b.codegraph, ty: b.ty,
	}
	b.programs = map[tool]string{}
	for _, t := range tools {
		if t.isPeer() && !listed(b.peers, string(t)) {
			continue
		}
		path, err := exec.LookPath(names[t])
		if err != nil && t.isPeer() {
			b.note("%s was not measured, as it was not found.", t)
			continue
		}
		if err != nil {
			return err
		}
		if b.programs[t], err = filepath.Abs(path); err != nil {
			return err
		}
		if err := b.askVersion(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) askVersion(ctx context.Context, t tool) error {
	argument := "--version"
	switch t {
	case bareParse:
		return nil
	case faultline:
		argument = "version"
	}
	version, err := output(b.command(ctx, t, &workspace{root: b.scratch}, argument))
	version, _, _ = strings.Cut(version, "\n")
	b.versions = append(b.versions, string(t)+" "+strings.TrimPrefix(version, strings.ToLower(string(t))+" "))
	return err
}

// compares reports whether a peer is to be measured on a workspace, all of which it must read.
func (b *bench) compares(w *workspace, peer tool) bool {
	return b.programs[peer] != "" && !slices.ContainsFunc(w.languages, func(l language) bool { return !slices.Contains(l.Peers, peer) })
}
