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

// A corpus is a real repository at one commit, or several side by side, with what to do on it.
type corpus struct {
	Name string
	repository
	Parts          []repository
	Language       string // names, with commas
	Subject        string // of "faultline impact"
	Edit           edit
	Router, Column *edit // further ones, which only Faultline is timed on
	Targets        []target

	// The rest is for the steps at scale.
	Body, Long, Longest, Wide, Widest edit

	ScriptEdit edit   `toml:"script_edit"`
	ScriptBody edit   `toml:"script_body"`
	Beside     string // the small corpus whose keystrokes are compared
	Switched   int    // files that a branch changes

	languages []language
	small     *corpus
}

type repository struct{ Repo, Commit string }

func (r repository) String() string { return fmt.Sprintf("%s at `%.7s`", r.Repo, r.Commit) }

func (c corpus) isLarge() bool { return len(c.Parts) > 0 }

func (c corpus) repositories() []repository {
	if c.isLarge() {
		return c.Parts
	}
	return []repository{c.repository}
}

// languageOf returns nil for a file that is not a source.
func (c corpus) languageOf(file string) *language {
	for i, l := range c.languages {
		if matches(l.Sources, file) {
			return &c.languages[i]
		}
	}
	return nil
}

type language struct {
	Sources, Project  []string // patterns of base names
	Declaration       *regexp.Regexp
	Function, Comment string // an empty function called {name}, and what starts a comment
	Peers             []tool
}

// An edit is typed straight after a piece of a file, and breaks a known number of lines.
// One that breaks none changes routes, unless it is quiet. One that warns gives warnings in place of errors.
type edit struct {
	File, After, Text string
	Breaks            int
	Quiet, Warns      bool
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
	AtLeast float64 `toml:"at_least"`
	Times   tool
}

func loadCorpora(definitions string) ([]corpus, error) {
	var file struct {
		Corpus   []corpus
		Language map[string]language
	}
	if err := toml.NewDecoder(strings.NewReader(definitions)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, fmt.Errorf("corpora.toml: %w", err)
	}
	for i, c := range file.Corpus {
		for name := range strings.SplitSeq(c.Language, ",") {
			language, ok := file.Language[name]
			if !ok {
				return nil, fmt.Errorf("corpora.toml: %s has the unknown language %q", c.Name, name)
			}
			file.Corpus[i].languages = append(file.Corpus[i].languages, language)
		}
		if small := slices.IndexFunc(file.Corpus, func(o corpus) bool { return o.Name == c.Beside }); small >= 0 {
			file.Corpus[i].small = &file.Corpus[small]
		} else if c.isLarge() {
			return nil, fmt.Errorf("corpora.toml: %s is beside the unknown corpus %q", c.Name, c.Beside)
		}
		for _, t := range c.Targets {
			if t.Measure.unit() == "" || t.Times != "" && !slices.Contains(columns, t.Times) {
				return nil, fmt.Errorf("corpora.toml: %s has a target for what is never measured: %v", c.Name, t)
			}
		}
	}
	return file.Corpus, nil
}
