package intent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/intent"
)

func TestAMistakeIsOnItsLineAndSpoilsNoOtherNote(t *testing.T) {
	w := open(t, payments+note("good.md", "kind: warning, covers: [pay.py]", "# Good"))
	for matter, want := range map[string]string{
		"faultline:\n  kind: rumour\n---":                                        "3: kind must be warning, decision",
		"faultline:\n  covers: [pay.py]\n---":                                    "3: a note needs a kind",
		"faultline:\nkind: decision\n---":                                        "2: the keys of a note",
		"faultline:\n  kind: decision\n  cover: [pay.py]\n---":                   `4: "cover" is not a key`,
		"faultline:\n  kind: decision\n  kind: warning\n---":                     "4: kind is given twice",
		"faultline:\n  kind: decision\n  covers:\n    - pay.py\n    - ..\n---":   "6: .. leads outside the root",
		"faultline:\n  kind: decision\n  covers:\n    - {a: b}\n---":             "5: covers takes a list of texts",
		"faultline:\n  kind: decision\n  covers: ['a/{*']\n---":                  `4: "a/{*" is not a valid glob`,
		"faultline:\n  kind: decision\n  serves: [absent.md]\n---":               "4: there is no note at absent.md",
		"faultline:\n  kind: decision\n  serves: [bad.md]\n---":                  "4: a note cannot name itself",
		"faultline:\n  kind: decision\n  date: yesterday\n---":                   "4: date must be",
		"a: 1\nfaultline:\n  kind: decision\n\tcovers: []\n---":                  "this is not valid YAML",
		"faultline:\n  kind: decision\nfaultline-accepted: [1]\n---":             "4: this must give a text",
		"faultline:\n  kind: decision\n":                                         "1: the front matter is not closed",
		"faultline:\n  kind: decision\nfaultline:\n  kind: warning\ntags: \n---": "faultline is given twice",
	} {
		w.write("bad.md", "---\n"+matter+"\n# Bad\n")
		r := w.read()
		if len(r.Mistakes) != 1 || !strings.Contains(fmt.Sprintf("%d: %s", r.Mistakes[0].Line, r.Mistakes[0].Message), want) {
			t.Errorf("%q: got %v, want %s", matter, r.Mistakes, want)
		}
		if !strings.Contains(fmt.Sprint(paths(r.Covering(r.Snapshot.Graph(), symbol(r, "pay.py::charge")))), "good.md") {
			t.Errorf("%q spoils another note", matter)
		}
	}
}

func TestWhatOtherToolsWriteIsIgnored(t *testing.T) {
	r := open(t, payments+`-- post.md --
---
kind: decision
tags: [faultline]
nested:
  faultline: true
---
-- both.md --
---
title: {{ not YAML
faultline:
  kind: pattern
layout: *unknown
---
Setext title
============
-- example.md --
Write this:

---
faultline:
  kind: decision
---
`).read()
	equal(t, "notes", paths(r.Notes), []string{"both.md"})
	equal(t, "title", r.Notes[0].Title, "Setext title")
	equal(t, "mistakes", r.Mistakes, nil)
}

func TestANoteReadsAlikeHoweverItIsSaved(t *testing.T) {
	const text = "---\nfaultline:\n  kind: Decision\n  covers: ['caf\u00e9.py::r\u00e9gler']\n---\n# Pay\n\nAt once.\n"
	w := open(t, "-- caf\u00e9.py --\ndef r\u00e9gler(): ...\n")
	wide := "\xff\xfe"
	for _, r := range text {
		wide += string([]byte{byte(r), 0})
	}
	for _, saved := range []string{
		text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		strings.ReplaceAll(text, "\u00e9", "e\u0301"), strings.ReplaceAll(text, "---\n", "--- \n"), wide,
	} {
		w.write("NOTE.MD", saved)
		r := w.read()
		notes := r.Covering(r.Snapshot.Graph(), symbol(r, "caf\u00e9.py::r\u00e9gler"))
		if len(notes) != 1 || notes[0].Kind != intent.Decision || notes[0].Title+notes[0].Summary != "PayAt once." || r.Drifts(notes[0], nil) != nil {
			t.Errorf("%q is not read as the clean note is: %v", saved, r.Mistakes)
		}
	}
}

func TestADecisionRecordCoversWhatItMentions(t *testing.T) {
	r := open(t, payments+`-- other.py --
def apart(): ...
-- docs/adr/0001.md --
# Round up

## Decision

See pay.py::round_up, e.g. on and/or before 1.5 days. Not gone.py.
-- docs/adr/README.md --
The records of pay.py.
-- docs/adr/0002.md --
* Status: rejected

Drop pay.py.
-- design/ledger.md --
# Ledger

## Context

Money is lost in [the code](../pay.py).

## Decision

Keep a ledger.
`).read()
	g := r.Snapshot.Graph()
	equal(t, "on round_up", paths(r.Covering(g, symbol(r, "pay.py::round_up"))), []string{"docs/adr/0001.md", "design/ledger.md"})
	equal(t, "on charge", paths(r.Covering(g, symbol(r, "pay.py::charge"))), []string{"design/ledger.md"})
	equal(t, "on apart", paths(r.Covering(g, symbol(r, "other.py::apart"))), nil)
	equal(t, "summary", r.At("design/ledger.md").Summary, "Keep a ledger.")
	equal(t, "drifts", len(r.Drifts(r.At("docs/adr/0001.md"), nil)), 0)
}
