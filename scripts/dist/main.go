// Dist builds a release into dist/: for each platform an archive and a VS Code
// package, and their checksums. Run it from the repository's root.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

func main() {
	log.SetFlags(0)
	r := release{}
	flag.StringVar(&r.version, "version", "devel", "the `version` to stamp in")
	flag.StringVar(&r.out, "out", "dist", "the `folder` to write to")
	flag.BoolVar(&r.vsix, "vsix", true, "also build the VS Code package")
	names := flag.String("platforms", runtime.GOOS+"/"+runtime.GOARCH, "`list` of GOOS/GOARCH, or all; those of other machines need zig")
	flag.Parse()

	chosen, err := platformsNamed(*names)
	if err == nil {
		err = r.build(chosen)
	}
	if err != nil {
		log.Fatal("dist: ", err)
	}
}

type release struct {
	version, out string
	vsix         bool
}

func (r release) build(platforms []platform) error {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, p := range platforms {
		files, err := r.buildFor(p)
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), filepath.Base(file))
			fmt.Println(file)
		}
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func (r release) buildFor(p platform) (files []string, err error) {
	scratch, err := os.MkdirTemp("", "faultline-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	server, err := p.compile(scratch, r.version)
	if err != nil {
		return nil, err
	}
	name, err := filepath.Abs(filepath.Join(r.out, fmt.Sprintf("faultline-%s-%s-%s", r.version, p.os, p.arch)))
	if err != nil {
		return nil, err
	}
	archive, err := writeArchive(name, server, p.os == "windows")
	if err != nil || !r.vsix {
		return []string{archive}, err
	}
	args := []string{filepath.Join("vscode-client", "scripts", "package.mjs"), "--server", server, "--target", p.vsce, "--out", name + ".vsix"}
	// VS Code takes only plain numbers. Between releases, the package keeps its own.
	if m := regexp.MustCompile(`^v?(\d+\.\d+\.\d+)`).FindStringSubmatch(r.version); m != nil {
		args = append(args, "--version", m[1])
	}
	return []string{archive, name + ".vsix"}, run(nil, "node", args...)
}

func run(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stderr, os.Stderr
	return cmd.Run()
}
