package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
)

// A judge reads a file with its language's own parser, and shares no code with Faultline.
// It answers nothing about a text with a syntax error.
type judge interface {
	ask(question) (answer, error)
	io.Closer
}

// A question asks for the statement at an offset, or without one for the declarations. Offsets count bytes.
type question struct {
	Path string `json:"path"`
	Text string `json:"text"`
	At   *int   `json:"at,omitempty"`
}

type answer struct {
	Declarations []declaration
	Site         *site
}

// lines are the first and the last of a range, from 1.
type lines [2]int

// A declaration is a function, method or field, with the edits that may break its users.
type declaration struct {
	Name             string
	At               int // of its name, which no edit moves
	Signature, Whole lines
	Edits            []edit
}

type edit struct {
	Kind    string
	Splices []splice
}

type splice struct {
	Start, End int
	Text       string
}

func (e edit) apply(text string) string {
	for _, s := range slices.SortedFunc(slices.Values(e.Splices), func(a, b splice) int { return cmp.Compare(b.Start, a.Start) }) {
		text = text[:s.Start] + s.Text + text[s.End:]
	}
	return text
}

// A site is a simple statement or a header. The statements in a callback's block are not a part of it.
type site struct {
	Statement lines
	Callbacks []lines // each from the line that opens its block to the one that closes it
	Function  lines   // the outermost around it, or else the statement
	Caller    string  // that function's name, if it has one
	Names     []name  // that it uses and its file binds
}

type name struct {
	Name string
	// Local is set if a function around the statement binds it, or if there is no such function.
	Local bool
	// Definitions run from the start of each statement that binds it to the line of the name.
	Definitions []lines
}

// scriptJudge is a program that answers each line of JSON with another.
type scriptJudge struct {
	cmd       *exec.Cmd
	questions io.WriteCloser
	answers   *json.Decoder
}

func startJudge(ctx context.Context, program, script string) (judge, error) {
	cmd := exec.CommandContext(ctx, program, script)
	cmd.Stderr = os.Stderr
	questions, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &scriptJudge{cmd, questions, json.NewDecoder(answers)}, cmd.Start()
}

func (j *scriptJudge) ask(q question) (a answer, err error) {
	if err := json.NewEncoder(j.questions).Encode(q); err != nil {
		return a, err
	}
	err = j.answers.Decode(&a)
	return a, err
}

func (j *scriptJudge) Close() error { return errors.Join(j.questions.Close(), j.cmd.Wait()) }
