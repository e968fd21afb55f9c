//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/ops"
)

// These are far above what is needed, and far below what reading a whole file or waiting for a pipe would take.
const (
	memoryCap = 1 << 30
	timeCap   = 2 * time.Minute
)

// account is a made-up user's home folder, and the programs that run for that user.
type account struct {
	*testing.T
	must    func(error)
	ctx     context.Context
	top     string
	home    string
	program string
	user    *syscall.Credential // nil for the one who runs the tests
}

func newAccount(t *testing.T) *account {
	t.Parallel()
	top, err := os.MkdirTemp("", "account") // another user could not reach one of t.TempDir
	ctx, cancel := context.WithTimeout(t.Context(), timeCap)
	a := &account{T: t, must: mustIn(t), ctx: ctx, top: top, home: filepath.Join(top, "home"), program: "faultline"}
	a.must(err)
	t.Cleanup(func() {
		cancel()
		a.must(os.RemoveAll(top))
	})
	return a
}

// giveUpRoot makes file modes count.
func (a *account) giveUpRoot() {
	if os.Getuid() != 0 {
		return
	}
	const nobody = 65534
	a.must(filepath.WalkDir(a.top, func(name string, _ fs.DirEntry, _ error) error { return os.Lchown(name, nobody, nobody) }))
	program, err := exec.LookPath(a.program)
	a.must(err)
	a.program, a.user = filepath.Join(a.top, "faultline"), &syscall.Credential{Uid: nobody, Gid: nobody}
	a.must(os.Link(program, a.program))
}

// path makes the folders of a file in the home folder.
func (a *account) path(name string) string {
	name = filepath.Join(a.home, name)
	a.must(os.MkdirAll(filepath.Dir(name), 0o755))
	return name
}

func (a *account) write(name, text string) { a.must(os.WriteFile(a.path(name), []byte(text), 0o644)) }
func (a *account) pipe(name string)        { a.must(syscall.Mkfifo(a.path(name), 0o644)) }
func (a *account) link(name, to string)    { a.must(os.Symlink(to, a.path(name))) }

func (a *account) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(a.ctx, program, args...)
	cmd.Dir, cmd.SysProcAttr = a.path(dir), &syscall.SysProcAttr{Credential: a.user}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + a.home, "FAULTLINE_CACHE_DIR=" + filepath.Join(a.top, "cache")}
	return cmd
}

func (a *account) commit(dir string) {
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm Start"} {
		a.must(a.command(dir, "git", strings.Fields(args)...).Run())
	}
}

// run requires a status, within the caps.
func (a *account) run(dir string, status int, args ...string) (stdout, stderr string) {
	a.Helper()
	var out, log bytes.Buffer
	cmd := a.command(dir, a.program, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		a.Fatalf("%v: %v, want status %d\n%s%s", args, err, status, &out, &log)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // its type differs between systems
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	if peak > memoryCap {
		a.Errorf("%v took %d MiB", args, peak>>20)
	}
	return out.String(), log.String()
}

// expectRead requires a number of files to be indexed, and the others to be named with their reasons.
func (a *account) expectRead(dir string, files int, skipped map[string]string) {
	a.Helper()
	var r ops.DoctorResult
	stdout, _ := a.run(dir, exitFine, "doctor", "--json")
	a.must(json.Unmarshal([]byte(stdout), &r))
	reasons := map[string]string{}
	for _, s := range r.Skipped {
		reasons[s.File] = s.Reason
	}
	if diff := cmp.Diff(skipped, reasons); diff != "" || r.Root.Files != files {
		a.Errorf("%+v, want %d files. Skipped (-want +got):\n%s", r.Root, files, diff)
	}
}

func (a *account) expectSaid(text, part string) {
	a.Helper()
	if !strings.Contains(text, part) {
		a.Errorf("%q is not in:\n%s", part, text)
	}
}

func TestFilesAtAndPastTheLimits(t *testing.T) {
	a := newAccount(t)
	const size, head = 2 << 20, "def f(): ...\n#"
	a.write("app/at.py", head+strings.Repeat("x", size-len(head)))
	a.write("app/past.py", head+strings.Repeat("x", size-len(head)+1))
	a.write("app/huge.py", "")
	a.must(os.Truncate(a.path("app/huge.py"), 4*memoryCap))
	a.write("app/binary.py", "\x7fELF\x00")
	for _, kind := range []string{"py", "ts"} {
		a.write("app/deep."+kind, "x = "+strings.Repeat("[", 1990)+strings.Repeat("]", 1990))
		a.write("app/deeper."+kind, "x = "+strings.Repeat("[", 2001)+strings.Repeat("]", 2001))
	}
	const large, deep = "larger than 2 MiB", "nested more than 2000 levels deep"
	a.expectRead("app", 3, map[string]string{"past.py": large, "huge.py": large, "binary.py": "binary data", "deeper.py": deep, "deeper.ts": deep})

	a.must(os.Rename(a.path("app/huge.py"), a.path("app/.faultline.toml")))
	_, stderr := a.run("app", exitCouldNot, "index")
	a.expectSaid(stderr, ".faultline.toml:1: "+large)
	a.write("app/.faultline.toml", "include = "+strings.Repeat("[", size-20))
	_, stderr = a.run("app", exitCouldNot, "index")
	a.expectSaid(stderr, ".faultline.toml:1: ")
}

func TestLoopsOfLinks(t *testing.T) {
	a := newAccount(t)
	a.write("app/pkg/a.py", "def a(): ...\n")
	a.write("elsewhere.py", "")
	for name, to := range map[string]string{
		"self.py": "self.py", "ping.py": "pong.py", "pong.py": "ping.py", "pkg/up": "..", "pkg/here.py": ".", "out.py": "../elsewhere.py",
	} {
		a.link("app/"+name, to)
	}
	const loop = "unreadable: too many levels of symbolic links"
	want := map[string]string{"self.py": loop, "ping.py": loop, "pong.py": loop, "out.py": "leads outside the root"}
	a.expectRead("app", 1, want)
	a.commit("app")
	a.expectRead("app", 1, want)
	a.run("app", exitFine, "check")
	_, stderr := a.run("app", exitCouldNot, "index", "--root", "self.py")
	a.expectSaid(stderr, "too many levels of symbolic links")
}

func TestNamedPipes(t *testing.T) {
	a := newAccount(t)
	const irregular = "not a regular file"
	a.write("app/web/a.ts", "export function a() {}\n")
	for _, name := range []string{"pipe.py", "web/tsconfig.json", ".gitignore"} {
		a.pipe("app/" + name)
	}
	a.expectRead("app", 1, map[string]string{"pipe.py": irregular, "web/tsconfig.json": irregular})
	a.pipe("app/.faultline.toml")
	_, stderr := a.run("app", exitCouldNot, "index")
	a.expectSaid(stderr, ".faultline.toml:1: "+irregular)

	a.write("repo/web/a.ts", "")
	a.write("repo/b.py", "")
	a.commit("repo")
	a.must(os.Remove(a.path("repo/b.py")))
	a.pipe("repo/b.py")
	a.expectRead("repo", 1, map[string]string{"b.py": irregular})
	a.pipe("repo/web/.gitignore")
	_, stderr = a.run("repo", exitCouldNot, "check")
	a.expectSaid(stderr, "web/.gitignore is a named pipe")
}

func TestUnreadableFolders(t *testing.T) {
	a := newAccount(t)
	for _, name := range []string{"app/a.py", "app/shut/b.py", "repo/in/a.py", "repo/in/shut/b.py"} {
		a.write(name, "def f(): ...\n")
	}
	a.commit("repo")
	a.giveUpRoot()
	for _, name := range []string{"app/shut", "repo/in/shut"} {
		a.must(os.Chmod(a.path(name), 0))
		defer func() { a.must(os.Chmod(a.path(name), 0o755)) }()
	}
	const denied = "unreadable: permission denied"
	a.expectRead("app", 1, map[string]string{"shut/": denied})
	a.expectRead("repo", 1, map[string]string{"in/shut/": denied, "in/shut/b.py": denied})
	stdout, _ := a.run("repo", exitFine, "doctor", "--json", "--root", "in")
	a.expectSaid(stdout, `"file":"shut/"`)
	_, stderr := a.run("app", exitFine, "index")
	a.expectSaid(stderr, "the files of a folder are left out")
	_, stderr = a.run("app", exitCouldNot, "index", "--root", "shut")
	a.expectSaid(stderr, "permission denied")
}

func TestAHomeFolderOpenedByMistake(t *testing.T) {
	a := newAccount(t)
	const refusal = "is your home folder, not a project"
	a.write("shop/fee.py", "def fee(days): ...\nfee(1)\n")
	a.commit("shop")
	for _, name := range []string{"index", "check", "routes"} {
		_, stderr := a.run(".", exitCouldNot, name)
		a.expectSaid(stderr, refusal)
	}
	stdout, _ := a.run(".", exitFine, "doctor")
	a.expectSaid(stdout, refusal)

	agent, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(a.ctx, &sdk.CommandTransport{Command: a.command(".", a.program, "mcp")}, nil)
	a.must(err)
	defer agent.Close()
	reply, err := agent.CallTool(a.ctx, &sdk.CallToolParams{Name: "search", Arguments: map[string]any{"target": "fee"}})
	a.must(err)
	a.expectSaid(reply.Content[0].(*sdk.TextContent).Text, refusal)

	editor, err := lsptest.Spawn(a.command(".", a.program, "lsp"), a.home)
	a.must(err)
	defer editor.Kill()
	_, err = editor.Initialize(a.ctx, nil)
	a.must(err)
	if err := editor.Command(a.ctx, "faultline.check", nil, nil); err == nil || !strings.Contains(err.Error(), refusal) {
		t.Errorf("a command fails with %v", err)
	}
	// A project in it is still served.
	a.must(editor.Open(a.ctx, "shop/fee.py"))
	a.must(editor.Replace(a.ctx, "shop/fee.py", "days", "days, rate"))
	a.must(editor.WaitForFindings(a.ctx, lsptest.Error, lsptest.Place{File: "shop/fee.py", Line: 2}))
	a.must(editor.WaitForMessages(a.ctx, "window/showMessage", 1))
	if messages := editor.Received("window/showMessage"); len(messages) != 1 || !strings.Contains(string(messages[0]), refusal) {
		t.Errorf("the editor shows %s", messages)
	}
}
