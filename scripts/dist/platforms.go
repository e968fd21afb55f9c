package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// platform has the names that Go, zig and VS Code give one.
type platform struct{ os, arch, zig, vsce string }

// The version of glibc is the oldest that VS Code runs on.
var platforms = []platform{
	{"linux", "amd64", "x86_64-linux-gnu.2.28", "linux-x64"},
	{"linux", "arm64", "aarch64-linux-gnu.2.28", "linux-arm64"},
	{"darwin", "amd64", "x86_64-macos", "darwin-x64"},
	{"darwin", "arm64", "aarch64-macos", "darwin-arm64"},
	{"windows", "amd64", "x86_64-windows-gnu", "win32-x64"},
}

func (p platform) String() string { return p.os + "/" + p.arch }

func platformsNamed(names string) (chosen []platform, err error) {
	if names == "all" {
		return platforms, nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(platforms, func(p platform) bool { return p.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of %v", name, platforms)
		}
		chosen = append(chosen, platforms[i])
	}
	return chosen, nil
}

// compile builds the server into a folder, and returns its path.
func (p platform) compile(folder, version string) (string, error) {
	server := filepath.Join(folder, "faultline")
	if p.os == "windows" {
		server += ".exe"
	}
	env, flags := []string{"CGO_ENABLED=1", "GOOS=" + p.os, "GOARCH=" + p.arch}, "-s -w -X main.version="+version
	if p.os != runtime.GOOS || p.arch != runtime.GOARCH {
		env = append(env, "CC=zig cc -target "+p.zig)
		if p.os == "darwin" && runtime.GOOS != "darwin" {
			if err := writeAppleStubs(folder, env); err != nil {
				return "", err
			}
			flags += fmt.Sprintf(" -extldflags '-L%[1]s -F%[1]s'", folder)
		}
	}
	return server, run(env, "go", "build", "-trimpath", "-ldflags", flags, "-o", server, "./cmd/faultline")
}
