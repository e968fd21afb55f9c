// Package framework says what a framework gives the index. Each is a package below it.
package framework

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules are all that is known of one framework or library. Any part may be empty.
type Rules struct {
	// Link types its values, and links the uses of its models and columns.
	Link link.Library
	// Replay finds its routes.
	Replay replay.Framework
	// Describe reads what they take and give.
	Describe describe.Rules
	// Inspect says how its values behave.
	Inspect inspect.Rules
}

// Library returns the rules for the linker, which marks the calls that Replay has rules for.
func (r Rules) Library() link.Library {
	library := r.Link
	if r.Replay.Router != nil {
		library.IsRouter = func(class string) bool {
			_, is := r.Replay.Router(class)
			return is
		}
		library.Registers = func(method string) bool { return r.Replay.Methods[method] != nil }
	}
	return library
}
