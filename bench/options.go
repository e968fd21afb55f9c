package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
)

type options struct {
	corpora, steps, peers    string
	faultline, codegraph, ty string
	runs, rounds, sample     int
}

func parseFlags() options {
	var o options
	flag.StringVar(&o.corpora, "corpora", "", "`names` from corpora.toml, with commas (default all)")
	flag.StringVar(&o.steps, "steps", "index,impact,editor", "`names` of what to measure")
	flag.StringVar(&o.peers, "peers", "codegraph,ty", "`names` of the peers to measure, or none")
	flag.StringVar(&o.faultline, "faultline", "", "the `program` to measure (default: built from this checkout)")
	flag.StringVar(&o.codegraph, "codegraph", "codegraph", "the codegraph `program`")
	flag.StringVar(&o.ty, "ty", "ty", "the ty `program`")
	flag.IntVar(&o.runs, "runs", 3, "runs of each one-shot command")
	flag.IntVar(&o.rounds, "rounds", 20, "keystrokes to time")
	flag.IntVar(&o.sample, "sample", 100, "hovers to time, and files whose lenses to time")
	flag.Parse()
	return o
}

func (o options) chosenCorpora() ([]corpus, error) {
	all, err := loadCorpora()
	if err != nil || o.corpora == "" {
		return all, err
	}
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	chosen := slices.DeleteFunc(all, func(c corpus) bool { return !listed(o.corpora, c.Name) })
	return chosen, among("corpora", o.corpora, names...)
}

func (o options) validate() error {
	if min(o.runs, o.rounds, o.sample) < 1 {
		return errors.New("-runs, -rounds and -sample must be at least 1")
	}
	return errors.Join(
		among("steps", o.steps, "index", "impact", "editor"),
		among("peers", o.peers, string(codegraph), string(ty), "none"),
	)
}

func among(flag, list string, known ...string) error {
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(known, name) {
			return fmt.Errorf("-%s has no %q: choose from %s", flag, name, strings.Join(known, ", "))
		}
	}
	return nil
}

func listed(list, name string) bool { return slices.Contains(strings.Split(list, ","), name) }
