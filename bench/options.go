package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
)

type options struct {
	definitions, corpora, steps, peers string
	faultline, codegraph, ty           string
	keep, chart                        string
	runs, rounds, sample               int
	sizes                              []int
}

func parseFlags() options {
	o := options{sizes: []int{2_000, 5_000, 10_000, 20_000, 100_000}}
	flag.StringVar(&o.definitions, "definitions", "", "a `file` to use in place of corpora.toml")
	flag.StringVar(&o.corpora, "corpora", "", "`names` from corpora.toml, with commas (default all but the large)")
	flag.StringVar(&o.steps, "steps", "", "`names` of what to measure (default all): "+strings.Join(stepNames(), ", "))
	flag.StringVar(&o.peers, "peers", "codegraph,ty", "`names` of the peers to measure, or none")
	flag.StringVar(&o.faultline, "faultline", "", "the `program` to measure (default: built from this checkout)")
	flag.StringVar(&o.codegraph, "codegraph", "codegraph", "the codegraph `program`")
	flag.StringVar(&o.ty, "ty", "ty", "the ty `program`")
	flag.StringVar(&o.keep, "keep", "", "a `folder` in which workspaces and caches are kept for the next run")
	flag.StringVar(&o.chart, "chart", "", "an SVG `file` to draw the growth in")
	flag.IntVar(&o.runs, "runs", 3, "runs of each one-shot command")
	flag.IntVar(&o.rounds, "rounds", 20, "keystrokes to time")
	flag.IntVar(&o.sample, "sample", 100, "hovers to time, and files whose lenses to time")
	flag.Func("sizes", fmt.Sprint("`numbers` of files at which to measure growth, with commas (default ", o.sizes, ")"), func(list string) error {
		return json.Unmarshal([]byte("["+list+"]"), &o.sizes)
	})
	flag.Parse()
	return o
}

func (o options) chosenCorpora() ([]corpus, error) {
	definitions := corporaTOML
	if o.definitions != "" {
		text, err := os.ReadFile(o.definitions)
		if err != nil {
			return nil, err
		}
		definitions = string(text)
	}
	all, err := loadCorpora(definitions)
	if err != nil {
		return nil, err
	}
	var names []string
	var chosen []corpus
	for _, c := range all {
		if names = append(names, c.Name); listed(o.corpora, c.Name) || o.corpora == "" && !c.isLarge() {
			chosen = append(chosen, c)
		}
	}
	return chosen, among("corpora", o.corpora, names...)
}

// takes reports whether any of some steps is to be taken.
func (o options) takes(steps ...string) bool {
	return o.steps == "" || slices.ContainsFunc(steps, func(name string) bool { return listed(o.steps, name) })
}

func (o options) validate() error {
	if slices.Min(append([]int{o.runs, o.rounds, o.sample}, o.sizes...)) < 1 {
		return errors.New("-runs, -rounds, -sample and -sizes must be at least 1")
	}
	return errors.Join(
		among("steps", o.steps, stepNames()...),
		among("peers", o.peers, string(codegraph), string(ty), "none"),
	)
}

func among(flag, list string, known ...string) error {
	for name := range strings.SplitSeq(list, ",") {
		if list != "" && !slices.Contains(known, name) {
			return fmt.Errorf("-%s has no %q: choose from %s", flag, name, strings.Join(known, ", "))
		}
	}
	return nil
}

func listed(list, name string) bool { return slices.Contains(strings.Split(list, ","), name) }
