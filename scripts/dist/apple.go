package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\w+) "(/.+)"`)

// writeAppleStubs describes the system libraries that Go's own packages link
// to. zig has a description only of libSystem, and Apple's may not be copied.
func writeAppleStubs(folder string, env []string) error {
	list := exec.Command("go", "list", "-deps", "-f", `{{if .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./cmd/faultline")
	list.Env, list.Stderr = append(os.Environ(), env...), os.Stderr
	files, err := list.Output()
	if err != nil {
		return err
	}
	symbols := map[string][]string{} // by the path of their library on macOS
	for file := range strings.Lines(string(files)) {
		source, err := os.ReadFile(strings.TrimSpace(file))
		if err != nil {
			return err
		}
		for _, m := range dynamicImport.FindAllStringSubmatch(string(source), -1) {
			if !strings.Contains(m[2], "libSystem") {
				symbols[m[2]] = append(symbols[m[2]], "_"+m[1])
			}
		}
	}
	for library, names := range symbols {
		name, _, _ := strings.Cut(path.Base(library), ".")
		stub := filepath.Join(folder, name+".tbd")
		if strings.Contains(library, ".framework/") {
			stub = filepath.Join(folder, name+".framework", name+".tbd")
		}
		if err := os.MkdirAll(filepath.Dir(stub), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(stub, fmt.Appendf(nil, stubFormat, library, strings.Join(names, ", ")), 0o644); err != nil {
			return err
		}
	}
	return nil
}

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`
