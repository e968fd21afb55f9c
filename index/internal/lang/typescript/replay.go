package typescript

import (
	"path"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Replay is what set-up code uses of the language itself.
var Replay = replay.Framework{Call: replayCall}

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch global(callee) {
	case formAs, formPromise, formTypeOf, "Object.freeze", "Promise.resolve":
		return c.Arg(0, "")
	case "String":
		return c.Text(0, "")
	case "Object.entries":
		return replay.ListOf(replay.Pairs(c.Arg(0, ""))...)
	case "Object.keys":
		return column(c.Arg(0, ""), 0)
	case "Object.values":
		return column(c.Arg(0, ""), 1)
	}
	if callee.Text == "path.join" || callee.Text == "path.posix.join" {
		var parts []string
		for _, part := range c.Rest(0) {
			parts = append(parts, replay.Text(part))
		}
		return path.Join(parts...)
	}
	return nil
}

func column(object replay.Value, position int) replay.Value {
	var items []replay.Value
	for _, pair := range replay.Pairs(object) {
		items = append(items, replay.Items(pair)[position])
	}
	return replay.ListOf(items...)
}
