package source

import (
	"errors"
	"strings"
	"testing"
)

// asSaved gives text as Unix and Windows editors save it.
func asSaved(text string) []string {
	return []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")}
}

func TestConfig(t *testing.T) {
	const text = `include = ["app/**"]
exclude = ["é b"]
base = "origin/dev"

[[forbid]]
from = "a/**"
to = "b/**"
reason = "layers"
`
	for _, text := range asSaved(text) {
		expect(t, "config", newFolder(t).write(files{ConfigFile: text}).open().Config(), Config{
			Include: []string{"app/**"}, Exclude: []string{"é b"}, Base: "origin/dev",
			Forbid: []Forbid{{From: "a/**", To: "b/**", Reason: "layers", Line: 5}},
		})
	}
}

func TestConfigMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"# note\nexclud = []":                 "2: exclud: unknown key",
		"\n[tool]\nx = 1":                     "2: tool: unknown key",
		"zebra = 1\nbase = 2":                 "1: zebra: unknown key",
		"\nbase = 3":                          "2: base: must be a string",
		"\nexclude = 'a'":                     "2: exclude: must be a list",
		"include = [\n'a',\n# note\n'[b',\n]": `4: include: "[b" is not a valid glob`,
		"include = [\n'a',\n3,\n]":            "3: include: must be a string",
		"include = [\n'a',\ntrue,\n]":         "3: include: must be a string",
		"exclude = ['a', '!a/b']":             `1: exclude: "!a/b": a glob cannot be negated`,
		"include = ['../lib']":                `1: include: "../lib" leads outside the root`,
		"\nbase = origin/main":                "2: base: ",
		"\nexclude = [\n'a'\n'b']":            "4: exclude: ",
		"exclude = ['a'\nbase = 'b'":          "2: exclude: ",
		"base = 'a'\n= 1":                     "2: invalid",
		"base = 'a'\nbase = 'b'":              "2: base: ",
		"\x00":                                "1: binary data",
	} {
		for _, text := range asSaved(text) {
			tree, err := Open(newFolder(t).write(files{ConfigFile: text}).dir, Options{})
			if _, ok := errors.AsType[*ConfigError](err); !ok {
				t.Fatalf("%q: got %v, want a ConfigError", text, err)
			}
			expectError(t, err, ConfigFile+":"+want)
			expect(t, "config in force", tree.Config(), Config{})
		}
	}
}

func TestABadRuleSpoilsNothingElse(t *testing.T) {
	const rule = "[[forbid]]\nfrom = 'a'\nto = 'b'\n"
	for text, want := range map[string]string{
		"\n[forbid]\nfrom = 'a'":        "2: forbid: must be written as [[forbid]]",
		rule + "[[forbid]]\nfrom = 'a'": `4: forbid: needs both "from" and "to"`,
		rule + "[[forbid]]\nform = 'a'": "5: forbid.form: unknown key",
		rule + "base = 'main'":          "4: forbid.base: unknown key",
	} {
		config := newFolder(t).write(files{ConfigFile: text}).open().Config()
		expect(t, "bad rules", len(config.BadRules), 1)
		expectError(t, &config.BadRules[0], ConfigFile+":"+want)
		expect(t, "rules in force", len(config.Forbid), strings.Count(text, "[[forbid]]\nfrom = 'a'\nto = 'b'\n[["))
	}
}

func TestExcludeOption(t *testing.T) {
	f := newFolder(t).write(files{ConfigFile: `exclude = ["a.py"]`})
	tree, err := Open(f.dir, Options{Exclude: []string{"b.py"}})
	f.must(err)
	for name, want := range map[string]bool{"a.py": false, "b.py": false, "new/c.py": true, "../c.py": false} {
		expect(t, "admits "+name, tree.Admits(t.Context(), name), want)
	}
}
