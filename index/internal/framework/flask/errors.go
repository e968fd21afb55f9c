package flask

import (
	"net/http"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// catching returns a method that makes what it decorates a handler of errors.
func catching(add func(*replay.Router, []graph.Catch)) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		return replay.Native(func(decorated *replay.Call) replay.Value {
			add(r, catchesOf(c, decorated.Arg(0, "")))
			return decorated.Arg(0, "")
		})
	}
}

func registerErrorHandler(r *replay.Router, c *replay.Call) replay.Value {
	catch(r, catchesOf(c, c.Arg(1, "f")))
	return replay.None
}

// catchesOf sets 404 apart. Its handler is mostly for paths that no route has, and a route gets there
// only by saying so, while the libraries raise other statuses by themselves.
func catchesOf(c *replay.Call, handler replay.Value) []graph.Catch {
	raised := c.Arg(0, "code_or_exception")
	catches := c.Catches(raised, handler)
	class, _ := raised.(*link.Value)
	if library, name := class.Origin(); replay.Text(raised) == "404" || library == "werkzeug" && name == "NotFound" {
		for i := range catches {
			catches[i].Error = graph.StatusKey(http.StatusNotFound)
		}
	}
	return catches
}

func catch(r *replay.Router, catches []graph.Catch) { r.Catches = append(r.Catches, catches...) }

// catchForAll hands handlers up to each application that r is a part of.
func catchForAll(r *replay.Router, catches []graph.Catch) {
	s := stateOf(r)
	for _, c := range catches {
		if slices.Contains(s.catchesForAll, c) {
			continue
		}
		s.catchesForAll, r.Catches = append(s.catchesForAll, c), append(r.Catches, c)
		for _, parent := range s.parents {
			catchForAll(parent, []graph.Catch{c})
		}
	}
}

// raisesNotFound reports whether a call of a library's may do so.
func raisesNotFound(c link.Call) bool {
	f := c.Source.Facts
	if c.Callee.Is(link.Function) || c.Callee.Is(link.Class) {
		return false
	}
	switch f.Name(f.NameOf(c.Site)) {
	case "get_or_404", "first_or_404", "one_or_404", "send_from_directory", "send_static_file", "NotFound":
		return true
	case "paginate":
		errorOut := f.Exprs[c.Arg(-1, "error_out")]
		return errorOut.Kind != facts.Boolean || f.Name(facts.NameID(errorOut.A)) != "False"
	case "abort":
		status := f.Exprs[c.Arg(0, "code")]
		library, _ := c.Callee.Origin()
		isOurs := libraries[library] || resourceLibraries[library] || library == "werkzeug"
		return isOurs && (status.Kind != facts.Number || f.Name(facts.NameID(status.A)) == "404")
	}
	return false
}
