package main

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

//go:embed corpora.toml
var corporaTOML string

// A corpus is a real repository at one commit, with what to do on it.
type corpus struct {
	Name, Repo, Commit string
	Language           string
	Subject            string // of "faultline impact"
	Edit               edit
	Router, Column     *edit // further ones, which only Faultline is timed on
	Targets            []target

	language language
}

type language struct {
	Sources, Project []string // patterns of base names
	Declaration      *regexp.Regexp
	Peers            []tool
}

// An edit is typed straight after a piece of a file, and breaks a known number of lines.
// One that breaks none changes routes.
type edit struct {
	File, After, Text string
	Breaks            int
}

// typed returns the text of one round, which no cache has seen before.
func (e edit) typed(round int) string {
	return strings.ReplaceAll(e.Text, "{round}", strconv.Itoa(round))
}

func (e edit) offset(text string) (int, error) {
	if count := strings.Count(text, e.After); count != 1 {
		return 0, fmt.Errorf("%s holds %q %d times, want once", e.File, e.After, count)
	}
	return strings.Index(text, e.After) + len(e.After), nil
}

// A target bounds one of Faultline's figures, in the measure's unit or as a multiple of another tool's.
type target struct {
	Measure measure
	AtMost  float64 `toml:"at_most"`
	Times   tool
}

func loadCorpora() ([]corpus, error) {
	var file struct {
		Corpus   []corpus
		Language map[string]language
	}
	if err := toml.NewDecoder(strings.NewReader(corporaTOML)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, fmt.Errorf("corpora.toml: %w", err)
	}
	for i, c := range file.Corpus {
		language, ok := file.Language[c.Language]
		if !ok {
			return nil, fmt.Errorf("corpora.toml: %s has the unknown language %q", c.Name, c.Language)
		}
		file.Corpus[i].language = language
		for _, t := range c.Targets {
			if t.Measure.unit() == "" || t.Times != "" && !slices.Contains(tools, t.Times) {
				return nil, fmt.Errorf("corpora.toml: %s has a target for what is never measured: %v", c.Name, t)
			}
		}
	}
	return file.Corpus, nil
}
