// Questions measures search: how often the right symbol is among the first five
// for a question in plain language.
//
// Usage:
//
//	questions CORPORA
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
)

//go:embed questions.toml
var questionsFile []byte

// first is how many results a user is taken to read.
const first = 5

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "questions:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder that has the corpora")
	}
	var answers map[string]map[string]string // by corpus and question
	if err := toml.Unmarshal(questionsFile, &answers); err != nil {
		return err
	}
	fmt.Println("| Repository | Questions | Right symbol first | In the first five |\n|---|--:|--:|--:|")
	for _, corpus := range slices.Sorted(maps.Keys(answers)) {
		if err := ask(ctx, filepath.Join(args[0], corpus), answers[corpus]); err != nil {
			return err
		}
	}
	return nil
}

// ask prints a row, and on standard error each question that was not answered.
func ask(ctx context.Context, root string, answers map[string]string) (err error) {
	workspace, err := index.Open(root, index.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	s, best, found := &ops.Service{Workspace: workspace}, 0, 0
	for _, question := range slices.Sorted(maps.Keys(answers)) {
		result, err := s.Search(ctx, ops.SearchRequest{Query: question, Limit: 1000})
		if err != nil {
			return err
		}
		switch rank := 1 + slices.IndexFunc(result.Results, func(m ops.Match) bool { return m.ID == answers[question] }); {
		case rank == 1:
			best, found = best+1, found+1
		case rank > 1 && rank <= first:
			found++
		default:
			fmt.Fprintf(os.Stderr, "%q: %s has the rank %d\n", question, answers[question], rank)
		}
	}
	fmt.Printf("| %s | %d | %d | %d |\n", filepath.Base(root), len(answers), best, found)
	return nil
}
