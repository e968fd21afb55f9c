package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

const otherBranch = "switched"

// These fit Python and TypeScript alike.
var (
	returnStatement = regexp.MustCompile(`(?m)^( +)return \S`)
	// A parameter with a default can follow these.
	plainParameters = regexp.MustCompile(`(?m)^[ \t]*(?:export )?(?:async )?(?:def|function) \w+\([\w :,\[\]|]*[\w\]]\)`)
)

// switchBranches times the server from the end of "git switch" until it has the other branch and shows no change.
// Nothing tells it of the switch but its watcher.
func (b *bench) switchBranches(ctx context.Context, s session) error {
	for range b.runs {
		added, err := s.makeBranch(ctx, time.Now().UnixMilli())
		if err != nil {
			return err
		}
		if err := s.timeSwitch(ctx, added); err != nil {
			return err
		}
	}
	return nil
}

func (s session) timeSwitch(ctx context.Context, added []string) (err error) {
	before := s.updates()
	if _, err := git(ctx, s.root, "switch", otherBranch); err != nil {
		return err
	}
	began := time.Now()
	defer func() {
		_, backErr := git(ctx, s.root, "switch", mainBranch)
		_, checkErr := s.check(ctx, true)
		err = errors.Join(err, backErr, checkErr)
		time.Sleep(time.Second) // for the watcher's last events
	}()

	limited, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for seen := before; ; {
		if err := s.WaitUntil(limited, func() bool { return s.updates() > seen && s.status().Changes == 0 }); err != nil {
			return fmt.Errorf("the server did not follow the switch: %w", err)
		}
		// Git writes the files in order.
		if seen = s.updates(); s.expectDeclared(ctx, added[len(added)-1]) == nil && s.status().Changes == 0 {
			break
		}
	}
	s.figures.addTimes(faultline, switchWall, time.Since(began))

	time.Sleep(time.Second)
	statuses := s.statuses(before)
	s.figures.add(faultline, switchUpdates, float64(len(statuses)))
	// Until HEAD has moved, whatever the server has read of the other branch is a pending change.
	midway := slices.DeleteFunc(slices.Compact(statuses), func(seen status) bool { return seen.Changes == 0 })
	s.figures.add(faultline, switchStates, float64(len(midway)+1))
	for _, id := range added {
		if err := s.expectDeclared(ctx, id); err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
	}
	return s.expectClean(ctx)
}

// makeBranch commits changes to files all over the workspace, and touches none on disk.
// The nonce keeps them out of any cache. It returns the ids of the functions that it adds, sorted.
func (w *workspace) makeBranch(ctx context.Context, nonce int64) (added []string, err error) {
	var commit strings.Builder
	fmt.Fprintf(&commit, "commit refs/heads/%s\ncommitter bench <bench@example.invalid> 0 +0000\ndata 0\nfrom refs/heads/%s^0\n", otherBranch, mainBranch)
	name := fmt.Sprint("switched", nonce)
	for _, i := range rand.New(rand.NewPCG(3, 3)).Perm(len(w.sources)) {
		if len(added) == w.Switched {
			break
		}
		file := w.sources[i]
		content, err := os.ReadFile(w.path(file))
		if err != nil {
			return nil, err
		}
		if text, ok := w.languageOf(file).rework(string(content), name, len(added)%4 == 0); ok {
			fmt.Fprintf(&commit, "M 100644 inline %s\ndata %d\n%s\n", file, len(text), text)
			added = append(added, file+"::"+name)
		}
	}
	if len(added) < max(w.Switched, 1) {
		return nil, fmt.Errorf("%d files can be changed, want %d", len(added), w.Switched)
	}
	cmd := exec.CommandContext(ctx, "git", "-C", w.root, "fast-import", "--force", "--quiet")
	cmd.Stdin = strings.NewReader(commit.String())
	_, err = run(cmd)
	slices.Sort(added)
	return added, err
}

// rework adds a parameter to a signature or else a statement to a body, and then a function to the file.
func (l *language) rework(text, name string, signature bool) (reworked string, ok bool) {
	at, insert := -1, "_"+name+" = 1"
	if match := plainParameters.FindStringIndex(text); signature && match != nil {
		at, insert = match[1]-1, ", "+insert
	} else if match := returnStatement.FindStringSubmatchIndex(text); !signature && match != nil {
		at, insert = match[3], insert+"; "
	}
	if at < 0 {
		return "", false
	}
	return text[:at] + insert + text[at:] + "\n" + strings.ReplaceAll(l.Function, "{name}", name) + "\n", true
}
