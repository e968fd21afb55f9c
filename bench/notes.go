package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"time"
)

const (
	noteCount, ruleCount = 2000, 20
	notedBranch          = "noted"
	// hesitation lets the server start to hold the notes against the code, so that a keystroke interrupts it.
	hesitation = 260 * time.Millisecond
)

// keystrokesAmongNotes times keystrokes on a branch that has many accepted notes, and rules.
func (b *bench) keystrokesAmongNotes(ctx context.Context, s session) (err error) {
	if _, err := git(ctx, s.root, "switch", "--force-create", notedBranch); err != nil {
		return err
	}
	defer func() {
		_, backErr := git(ctx, s.root, "switch", "--discard-changes", mainBranch)
		_, cleanErr := git(ctx, s.root, "clean", "--force", "-d")
		err = errors.Join(err, backErr, cleanErr)
	}()
	if err := s.writeNotes(); err != nil {
		return err
	}
	// A few are refused, where what looks like a declaration is none.
	if said, err := output(b.command(ctx, faultline, s.workspace, "notes", "accept")); strings.Count(said, "Accepted ") < noteCount*95/100 {
		return errors.Join(errors.New("too few notes were accepted"), err)
	}
	if err := s.commitAll(ctx, "Notes"); err != nil {
		return err
	}
	var listed struct{ Notes []struct{} }
	if _, err := s.check(ctx, true); err != nil {
		return err
	} else if err := s.Command(ctx, "faultline.notes", nil, &listed); err != nil || len(listed.Notes) != noteCount {
		return errors.Join(fmt.Errorf("the server has %d notes", len(listed.Notes)), err)
	}
	s.pace = hesitation
	return errors.Join(
		s.timeKeystrokes(ctx, notedBodyP95, s.Body, b.rounds), s.timeKeystrokes(ctx, notedBodyP95, s.ScriptBody, b.rounds),
		s.timeKeystrokes(ctx, notedSignatureP95, s.corpus.Edit, b.rounds), s.timeKeystrokes(ctx, notedSignatureP95, s.ScriptEdit, b.rounds),
	)
}

func (w *workspace) writeNotes() error {
	kinds := []string{"requirement", "feature", "feature", "decision", "decision", "warning", "pattern", "learning"}
	random := rand.New(rand.NewPCG(4, 4))
	draw := func() string { return w.sources[random.IntN(len(w.sources))] }
	for i := range noteCount {
		covers := []string{path.Dir(draw()) + "/**"}
		for len(covers) < 3 {
			file := draw()
			text, err := os.ReadFile(w.path(file))
			if err != nil {
				return err
			}
			if m := w.languageOf(file).Declaration.FindSubmatch(text); m != nil && m[0][0] > ' ' && !strings.Contains(string(m[0]), "default") {
				covers = append(covers, file+"::"+string(m[1]))
			}
		}
		if i < 10 {
			covers = append(covers, w.Subject)
		}
		text := fmt.Sprintf("---\nfaultline:\n  kind: %s\n  covers: ['%s']\n", kinds[i%len(kinds)], strings.Join(covers, "', '"))
		if i%len(kinds) > 0 {
			text += fmt.Sprintf("  serves: [notes/%d.md]\n", i-1)
		}
		text += fmt.Sprintf("---\n# Note %d\n\n%s\n", i, strings.Repeat("It says why the code is so. ", 30))
		if err := writeAged(w.path(fmt.Sprintf("notes/%d.md", i)), []byte(text)); err != nil {
			return err
		}
	}
	var rules strings.Builder
	for range ruleCount {
		fmt.Fprintf(&rules, "[[forbid]]\nfrom = '**'\nto = %q\n", path.Dir(draw())+"/*.*")
	}
	return writeAged(w.path(".faultline.toml"), []byte(rules.String()))
}
