package clients

import (
	"strings"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// Go knows the requests of net/http and httptest.
var Go = &exercise.Rules{
	Replay:  replay.Framework{Member: serverURL},
	Worth:   func(f *facts.File, call facts.ExprID) bool { return goFunctions[f.Name(f.NameOf(call))] },
	Request: goRequest,
}

var goFunctions = lang.Words("NewRequest NewRequestWithContext Get Head Post PostForm")

const httptest = "net/http/httptest."

// serverURL returns the address of a server that a test starts.
func serverURL(_ *replay.Program, receiver replay.Value, name string) replay.Value {
	if made := replay.Making(receiver); name == "URL" && made != nil && made.Callee().Is(link.External) && strings.HasPrefix(made.Callee().Text, httptest) {
		return "http://localhost"
	}
	return nil
}

func goRequest(c *replay.Call) *exercise.Request {
	callee, name := c.Callee(), nameOf(c)
	inProcess := callee.Is(link.External) && strings.HasPrefix(callee.Text, httptest)
	if !inProcess && (!callee.Is(link.External) || callee.Text != "net/http."+name) && !isHTTPClient(c) {
		return nil
	}
	position, makes := map[string]int{"NewRequest": 0, "NewRequestWithContext": 1}[name]
	switch {
	case !makes:
		return overNetwork(strings.TrimSuffix(name, "Form"), c.Text(0, ""))
	case inProcess:
		return request(methodOf(c.Arg(position, "")), c.Text(position+1, ""))
	}
	return overNetwork(methodOf(c.Arg(position, "")), c.Text(position+1, ""))
}

func isHTTPClient(c *replay.Call) bool {
	if callee := c.Callee(); callee.Is(link.External) {
		return strings.HasPrefix(callee.Text, "net/http.DefaultClient.")
	} else if callee.Is(link.Method) && callee.Of.Text == "net/http.Client" {
		return true
	}
	receiver, _ := c.Method()
	made := replay.Making(receiver)
	return made != nil && nameOf(made) == "Client" && strings.HasPrefix(c.Text(0, ""), "http://localhost")
}

func methodOf(v replay.Value) string {
	if constant, ok := v.(*link.Value); ok && strings.HasPrefix(constant.Text, "net/http.Method") {
		return strings.TrimPrefix(constant.Text, "net/http.Method")
	} else if v == "" {
		return "GET"
	}
	return replay.Text(v)
}
