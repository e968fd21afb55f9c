package main

import (
	"path/filepath"
	"regexp"
)

// An entrance is how a function came to run. Of several, the least counts.
type entrance int

const (
	direct entrance = iota // from the application's own code, or from its framework
	fromTemplate
	asCallback
)

// A frameKind says whose file a frame of a stack is in.
type frameKind int

const (
	platform frameKind = iota // the standard library or the web framework
	own
	template
	library
)

// installed matches the files of Python's, Node's and Go's packages.
var installed = regexp.MustCompile(`/site-packages/|/node_modules/|@v\d`)

// A layout says whose each file is.
type layout struct {
	files     map[string]bool // those that git tracks or would, by absolute path
	extension string          // of the application's code; any other of its files that runs is a template
	framework *regexp.Regexp
}

func (l layout) kindOf(file string) frameKind {
	switch slashed := filepath.ToSlash(file); {
	case l.files[file] && filepath.Ext(file) == l.extension:
		return own
	case l.files[file]:
		return template
	case installed.MatchString(slashed) && !l.framework.MatchString(slashed):
		return library
	}
	return platform
}

// entranceOf reads a stack, innermost frame first. A function is a callback, or runs for one, if the
// application's code called a library and that called the application's code in turn. A library with
// no such code beneath it stands in the framework's way to a handler, as a guard's decorator does.
func (l layout) entranceOf(stack []string) entrance {
	result, inLibrary := direct, false
	for _, file := range stack {
		switch l.kindOf(file) {
		case template:
			return fromTemplate
		case library:
			inLibrary = true
		case own:
			if inLibrary {
				result = asCallback
			}
		}
	}
	return result
}
