package clients

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/framework/pytest"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Python knows the clients of Starlette, httpx, Flask, Django and its REST framework.
var Python = &exercise.Rules{
	Replay: replay.Framework{Call: reverse, Member: caseClient},
	Worth: func(f *facts.File, call facts.ExprID) bool {
		name := f.Name(f.NameOf(call))
		return name == assertRedirects || pythonMethods[name] && isMethodCall(f, call) && mayBeAddress(f, call)
	},
	Request: pythonRequest,
	Given:   given,
	Names:   routeNames,
}

var (
	pythonMethods = lang.Words("get post put patch delete head options request generic stream open websocket_connect")
	// pluginClients are fixtures of pytest-django and pytest-flask.
	pluginClients = lang.Words("client admin_client async_client")
)

func given(p *replay.Program, function graph.Symbol, parameter int) (graph.Symbol, []replay.Value) {
	name := pytest.Asked(p.Evaluator, function, parameter)
	if fixture := pytest.Find(p.Evaluator, function, name); fixture != nil {
		return fixture.Symbol, nil
	} else if pluginClients[name] {
		return graph.Symbol{}, []replay.Value{client{}}
	}
	return graph.Symbol{}, pytest.Parametrized(p, function, parameter)
}

// caseClient returns the client that each of Django's test cases has.
func caseClient(p *replay.Program, receiver replay.Value, name string) replay.Value {
	isCase := func(library, class string) bool {
		return (library == "django" || library == "rest_framework") && strings.HasSuffix(class, "TestCase")
	}
	if self, ok := receiver.(*replay.Object); ok && (name == "client" || name == "async_client") && p.Inherits(self.Class, isCase) {
		return client{}
	}
	return nil
}

const assertRedirects = "assertRedirects"

// redirect returns the request by which Django's test case checks that the target of a redirect can be had.
func redirect(c *replay.Call) *exercise.Request {
	if self, _ := c.Method(); caseClient(c.Program, self, "client") == nil || c.Arg(5, "fetch_redirect_response") == false {
		return nil
	}
	return request("GET", c.Text(1, "expected_url"))
}

func pythonRequest(c *replay.Call) *exercise.Request {
	method, position := nameOf(c), 0
	switch method {
	case assertRedirects:
		return redirect(c)
	case "request", "generic", "stream":
		method, position = c.Text(0, "method"), 1
	case "open":
		method = cmp.Or(c.Text(-1, "method"), "GET")
	case "websocket_connect":
		method = "WS"
	}
	url := func() string { return cmp.Or(c.Text(position, "url"), c.Text(-1, "path"), replay.Hole) }
	// What the linker knows is cheaper to ask, and rules most calls out.
	callee := c.Callee()
	if callee.Is(link.External) && (strings.HasPrefix(callee.Text, "httpx.") || strings.HasPrefix(callee.Text, "requests.")) {
		return overNetwork(method, url())
	}
	isTyped := callee.Is(link.Method) && isClient(c.Evaluator, callee.Of)
	if callee != nil && !isTyped && !callee.Is(link.Union) {
		return nil
	}
	receiver, _ := c.Method()
	for _, v := range replay.Alternatives(receiver) {
		made := replay.Making(v)
		object, isObject := v.(*replay.Object)
		switch {
		case v == client{}, made != nil && !isObject && nameOf(made) == "test_client":
			return request(method, url())
		case !isObject || !isClient(c.Evaluator, object.Class):
		case made == nil:
			return request(method, url())
		case strings.HasPrefix(object.Class.Text, "httpx") && made.Arg(-1, "app") == replay.None && made.Arg(-1, "transport") == replay.None:
			return overNetwork(method, under(made.Text(-1, "base_url"), url()))
		default:
			return request(method, under(made.Text(-1, "base_url"), url()))
		}
	}
	switch {
	case isTyped:
		return request(method, url())
	case replay.IsUnknown(receiver):
		return doubtful(method, url())
	}
	return nil
}

// under puts a path under the base URL of a client, as httpx does.
func under(base, url string) string {
	if base == "" || base == replay.Hole || strings.Contains(url, "://") || strings.HasPrefix(url, "{") {
		return url
	}
	return replay.Join(base, url)
}

func isClient(e *link.Evaluator, v *link.Value) bool {
	matches := func(library, class string) bool {
		return slices.Contains(clientLibraries, library) && strings.HasSuffix(class, "Client")
	}
	return v.Is(link.Foreign) && matches(v.Origin()) || e.Inherits(v, matches)
}

var clientLibraries = []string{"fastapi", "starlette", "httpx", "flask", "werkzeug", "django", "rest_framework"}
