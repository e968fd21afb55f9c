package golang

import (
	"path"
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Replay is what set-up code uses of the language and its standard library.
var Replay = replay.Framework{Call: replayCall, Wraps: wraps}

var formatVerb = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z%]`)

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch callee.Text {
	case formAs:
		return c.Arg(0, "")
	case formArithmetic:
		return replay.Add(c.Arg(0, ""), c.Arg(1, ""))
	case builtinPrefix + "append":
		return replay.Add(c.Arg(0, ""), replay.ListOf(c.Rest(1)...))
	case "fmt.Sprintf":
		next := 0
		return formatVerb.ReplaceAllStringFunc(c.Text(0, ""), func(verb string) string {
			if verb == "%%" {
				return "%"
			}
			next++
			return replay.Text(c.Arg(next, ""))
		})
	case "path.Join":
		var parts []string
		for _, part := range c.Rest(0) {
			parts = append(parts, replay.Text(part))
		}
		return path.Join(parts...)
	case "strings.TrimRight":
		return strings.TrimRight(c.Text(0, ""), c.Text(1, ""))
	case "strings.ToUpper":
		return strings.ToUpper(c.Text(0, ""))
	case "strings.ToLower":
		return strings.ToLower(c.Text(0, ""))
	case "strings.TrimSuffix":
		return strings.TrimSuffix(c.Text(0, ""), c.Text(1, ""))
	case "strings.TrimPrefix":
		return strings.TrimPrefix(c.Text(0, ""), c.Text(1, ""))
	}
	return nil
}
