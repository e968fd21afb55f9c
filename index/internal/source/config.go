package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
)

// ConfigFile is the name of the optional configuration at the root.
const ConfigFile = ".faultline.toml"

// Config is what ConfigFile says.
type Config struct {
	Include []string // globs; if there are any, only files that match one are read
	Exclude []string // globs; they win over Include
	Base    string   // the ref that the baseline is measured from
	Forbid  []Forbid
	// BadRules has the first mistake of each rule that is left out of Forbid.
	BadRules []ConfigError
}

// Forbid says that files matching From must not depend on those matching To.
type Forbid struct {
	From, To, Reason string
	Line             int
}

// ConfigError is the first mistake in ConfigFile.
type ConfigError struct {
	Line    int    // from 1
	Key     string // empty if the mistake is in no key
	Message string
}

func (e *ConfigError) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("%s:%d: %s", ConfigFile, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s: %s", ConfigFile, e.Line, e.Key, e.Message)
}

func (t *Tree) readConfig() (Config, error) {
	content, err := t.Read(ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return Config{}, &ConfigError{Line: 1, Message: err.Error()}
	}
	return ParseConfig(content.Text)
}

// ParseConfig reads the text of ConfigFile. It checks values itself, as the decoder's messages speak of Go's
// types and it cannot place a value that is well typed but wrong.
func ParseConfig(text []byte) (Config, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		mistake := &ConfigError{Line: 1, Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			mistake.Line, _ = located.Position()
			mistake.Key = cmp.Or(strings.Join(located.Key(), "."), unfinishedKey(text, mistake.Line))
		}
		return Config{}, mistake
	}

	var config Config
	c := configChecker{lines: locateKeys(text)}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		at, value := place{key, key}, document[key]
		switch key {
		case "include":
			config.Include = c.globs(at, value)
		case "exclude":
			config.Exclude = c.globs(at, value)
		case "base":
			config.Base = c.text(at, value)
		case "forbid":
			config.addRules(c.lines, at, value)
		default:
			c.fail(at, "unknown key; the keys are include, exclude, base and forbid")
		}
	}
	if c.first != nil {
		return Config{}, c.first
	}
	return config, nil
}

// addRules lets no mistake in one rule spoil anything else.
func (config *Config) addRules(lines map[string]int, at place, value any) {
	whole := configChecker{lines: lines}
	for i, table := range whole.list(at, value, "must be written as [[forbid]] tables") {
		c := configChecker{lines: lines}
		if rule := c.forbid(at.item(i), table); c.first == nil {
			config.Forbid = append(config.Forbid, rule)
		} else {
			config.BadRules = append(config.BadRules, *c.first)
		}
	}
	if whole.first != nil {
		config.BadRules = append(config.BadRules, *whole.first)
	}
}

type configChecker struct {
	lines map[string]int // by exact place
	first *ConfigError
}

func (c *configChecker) fail(at place, message string) {
	if line := max(c.lines[at.exact], 1); c.first == nil || line < c.first.Line {
		c.first = &ConfigError{Line: line, Key: at.key, Message: message}
	}
}

func (c *configChecker) text(at place, value any) string {
	text, ok := value.(string)
	if !ok {
		c.fail(at, "must be a string in quotes")
	}
	return text
}

func (c *configChecker) list(at place, value any, complaint string) []any {
	list, ok := value.([]any)
	if !ok {
		c.fail(at, complaint)
	}
	return list
}

func (c *configChecker) glob(at place, value any) string {
	glob := c.text(at, value)
	switch {
	case glob == "" || !doublestar.ValidatePattern(glob):
		c.fail(at, fmt.Sprintf("%q is not a valid glob", glob))
	case strings.HasPrefix(glob, "!"):
		c.fail(at, fmt.Sprintf("%q: a glob cannot be negated", glob))
	case strings.HasPrefix(path.Clean(glob)+"/", "../"):
		c.fail(at, fmt.Sprintf("%q %v", glob, errOutside))
	}
	return glob
}

func (c *configChecker) globs(at place, value any) []string {
	var globs []string
	for i, item := range c.list(at, value, `must be a list of globs, such as ["app/**"]`) {
		globs = append(globs, c.glob(at.item(i), item))
	}
	return globs
}

func (c *configChecker) forbid(at place, value any) Forbid {
	rule := Forbid{Line: c.lines[at.exact]}
	table, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		switch key {
		case "from":
			rule.From = c.glob(at.field(key), table[key])
		case "to":
			rule.To = c.glob(at.field(key), table[key])
		case "reason":
			rule.Reason = c.text(at.field(key), table[key])
		default:
			c.fail(at.field(key), "unknown key; the keys are from, to and reason")
		}
	}
	// A misspelt key is the better thing to report than the one it leaves missing.
	if c.first == nil && (rule.From == "" || rule.To == "") {
		c.fail(at, `needs both "from" and "to"`)
	}
	return rule
}
