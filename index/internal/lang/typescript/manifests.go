package typescript

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// A setting that maps one thing to another has both in its value, around this.
const arrow = "\x00"

// withheld stands for a target of null. No file has this name.
const withheld = "\x01"

func packageTag(name string) string { return "npm:" + name }

// node is a value of JSON with comments. Its members keep their order, which conditions need.
type node struct{ hujson.ValueTrimmed }

func (n node) members(yield func(string, node) bool) {
	if object, ok := n.ValueTrimmed.(*hujson.Object); ok {
		for _, m := range object.Members {
			if !yield(m.Name.Value.(hujson.Literal).String(), node{m.Value.Value}) {
				return
			}
		}
	}
}

func (n node) get(key string) (found node) {
	for name, value := range n.members {
		if name == key {
			found = value
		}
	}
	return found
}

// strings returns all that are in n, however deep.
func (n node) strings() (all []string) {
	switch v := n.ValueTrimmed.(type) {
	case hujson.Literal:
		if v.Kind() == '"' {
			return []string{v.String()}
		}
	case *hujson.Array:
		for _, element := range v.Elements {
			all = append(all, node{element.Value}.strings()...)
		}
	}
	for _, value := range n.members {
		all = append(all, value.strings()...)
	}
	return all
}

var errorLine = regexp.MustCompile(`line (\d+)(?:, column \d+)?: (.*)`)

// refuse records an error whose text has its line.
func refuse(b *facts.Builder, text []byte, err error) {
	line, reason := 1, err.Error()
	if m := errorLine.FindStringSubmatch(reason); m != nil {
		line, _ = strconv.Atoi(m[1])
		reason = m[2]
	}
	layout := facts.NewLayout(text)
	b.Refuse(layout.LineSpan(line).Start, reason)
}

// deepestJSON bounds the parser's recursion, which has no bound of its own.
const deepestJSON = 200

// bracket also matches strings and comments, so that those within them are passed over.
var bracket = regexp.MustCompile(`(?s)[\[\]{}]|"(?:[^"\\]|\\.?)*"?|//[^\n]*|/\*.*?(?:\*/|\z)`)

// tooDeepAt returns the offset of the first bracket that is nested too deeply, or -1.
func tooDeepAt(text []byte) int {
	if bytes.Count(text, []byte{'['})+bytes.Count(text, []byte{'{'}) <= deepestJSON {
		return -1
	}
	for from, depth := 0, 0; ; {
		at := bracket.FindIndex(text[from:])
		if at == nil {
			return -1
		}
		switch text[from+at[0]] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth > deepestJSON {
			return from + at[0]
		}
		from += at[1]
	}
}

// fromJSON returns an extractor that lets read take settings from a manifest.
func fromJSON(read func(*facts.Builder, node)) func(*syntax.Parser, []byte) (*facts.File, error) {
	return func(_ *syntax.Parser, text []byte) (*facts.File, error) {
		var b facts.Builder
		b.Reset()
		if at := tooDeepAt(text); at >= 0 {
			b.Refuse(uint32(at), fmt.Sprintf("nested more than %d levels deep", deepestJSON))
		} else if value, err := hujson.Parse(append(bytes.Clone(text), '\n')); err == nil {
			read(&b, node{value.Value})
		} else if len(bytes.TrimSpace(text)) > 0 {
			refuse(&b, text, err)
		}
		return b.Finish(text), nil
	}
}

func readConfig(b *facts.Builder, config node) {
	for _, key := range []string{"extends", "references", "include"} {
		b.Set(key, config.get(key).strings()...)
	}
	options := config.get("compilerOptions")
	for _, key := range []string{"baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir"} {
		b.Set(key, options.get(key).strings()...)
	}
	if paths := options.get("paths"); paths.ValueTrimmed != nil {
		b.Set("paths", arrow) // even an empty one replaces what is inherited
		setTargets(b, "paths", paths)
	}
}

func setTargets(b *facts.Builder, key string, table node) {
	for pattern, targets := range table.members {
		all := targets.strings()
		if all == nil {
			all = []string{withheld}
		}
		for _, target := range all {
			b.Set(key, pattern+arrow+target)
		}
	}
}

func readPackage(b *facts.Builder, manifest node) {
	for _, name := range manifest.get("name").strings() {
		b.Tags = append(b.Tags, facts.Tag{Name: b.Intern([]byte(packageTag(name)))})
	}
	for _, key := range []string{"source", "types", "typings", "module", "main"} {
		b.Set("main", manifest.get(key).strings()...)
	}
	workspaces := manifest.get("workspaces")
	if listed := workspaces.get("packages"); listed.ValueTrimmed != nil {
		workspaces = listed
	}
	b.Set("workspaces", workspaces.strings()...)
	setTargets(b, "imports", manifest.get("imports"))

	exports, bySubpath := manifest.get("exports"), false
	for key := range exports.members {
		bySubpath = bySubpath || strings.HasPrefix(key, ".")
	}
	if bySubpath {
		setTargets(b, "exports", exports)
	} else {
		for _, target := range exports.strings() {
			b.Set("exports", "."+arrow+target)
		}
	}
	for _, key := range []string{"dependencies", "devDependencies"} {
		for name, version := range manifest.get(key).members {
			b.Set("requires", name)
			for _, text := range version.strings() {
				if protocol, folder, _ := strings.Cut(text, ":"); protocol == "file" || protocol == "link" || protocol == "portal" {
					b.Set("links", name+arrow+folder)
				}
			}
		}
	}
}

func extractPnpmWorkspace(_ *syntax.Parser, text []byte) (*facts.File, error) {
	var b facts.Builder
	b.Reset()
	var workspace struct{ Packages []string }
	if err := yaml.Unmarshal(text, &workspace); err != nil {
		refuse(&b, text, err)
	}
	b.Set("workspaces", workspace.Packages...)
	return b.Finish(text), nil
}
