package django

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/django/conf"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// pattern is an entry of a table. Its arguments are worked out when it is served.
type pattern struct {
	*replay.Call
	function string
}

// inclusion is what include returns.
type inclusion struct{ *replay.Call }

func call(callee *link.Value, c *replay.Call) replay.Value {
	switch name := urlFunction(callee); {
	case patternFunctions[name]:
		return &pattern{c, name}
	case name == "i18n_patterns", name == "static":
		return replay.ListOf(&pattern{c, name})
	case name == "include":
		return &inclusion{c}
	case strings.HasPrefix(callee.Text, "django.utils.translation.") && strings.Contains(callee.Text, "gettext"):
		return c.Arg(0, "message")
	}
	return nil
}

// setting returns a member of django.conf.settings on which all settings agree.
func setting(p *replay.Program, receiver replay.Value, name string) replay.Value {
	if v, ok := receiver.(*link.Value); !ok || !v.Is(link.External) || v.Text != "django.conf.settings" || name != strings.ToUpper(name) {
		return nil
	}
	var values []replay.Value
	for _, settings := range conf.Find(p) {
		if value := settings.Get(name); value != replay.None {
			values = append(values, value)
		}
	}
	return replay.Either(values...)
}

const (
	middlewareSetting = "MIDDLEWARE"
	// language is the parameter that i18n_patterns puts before its paths.
	language = "language"
)

var middlewareHooks = strings.Fields("__call__ __acall__ process_request process_view process_template_response process_response process_exception")

// site builds the tree of a workspace's tables.
type site struct {
	*replay.Program
	tables map[*graph.Source]*replay.Router
	served map[*pattern]bool
	depth  int
}

// maxDepth bounds lists that are included within one another.
const maxDepth = 16

func finish(p *replay.Program) {
	s := &site{Program: p, tables: map[*graph.Source]*replay.Router{}, served: map[*pattern]bool{}}
	for _, settings := range conf.Find(p) {
		application := p.NewRouter(title, replay.Application)
		for _, named := range slices.Concat(settings.Named(settings.Get(middlewareSetting)), settings.Named(settings.Get("MIDDLEWARE_CLASSES"))) {
			if named.Decl.Exists() {
				application.Middleware = append(application.Middleware, p.Code(p.Declaration(named.Decl), middlewareHooks...)...)
			}
		}
		s.include(application, nil, settings.Source, "", settings.Get(conf.Root))
		if public := settings.Get("PUBLIC_SCHEMA_URLCONF"); public != replay.None {
			s.include(application, nil, settings.Source, "", public)
		}
	}
	// What is left may be served in a way that was not seen.
	for _, file := range p.Files {
		if b := file.Facts.Binding(facts.Module, table); b != nil && b.Decl != 0 && !s.isTaken(file.Symbol(b.Decl)) {
			s.table(p.Layout().Module(file.Path))
		}
	}
}

// table returns the router of a module's patterns.
func (s *site) table(module *link.Value) *replay.Router {
	source := module.Symbol.Source
	r := s.tables[source]
	if r == nil {
		r = s.NewRouter(title, replay.Group)
		s.tables[source] = r
		if list := s.Evaluator.Member(module, table).Decl; list.Exists() {
			r.Object.Made = s.CallAt(list.Source, list.Source.Facts.Assigned(list.Index))
		}
		s.list(r, s.Member(module, table))
	}
	return r
}

// isTaken reports whether the patterns of a table are served as a part of another.
func (s *site) isTaken(list graph.Symbol) bool {
	return slices.ContainsFunc(replay.Items(s.Declaration(list)), func(item replay.Value) bool {
		p, ok := item.(*pattern)
		return ok && s.served[p]
	})
}

func (s *site) list(r *replay.Router, patterns replay.Value) {
	if s.depth == maxDepth {
		return
	}
	s.depth++
	var seen []*pattern // the arms of a condition share most
	for _, item := range replay.Items(patterns) {
		for _, alternative := range replay.Alternatives(item) {
			if p, ok := alternative.(*pattern); !ok {
				r.Attach(nil, alternative, "", nil, 0)
			} else if !slices.Contains(seen, p) {
				seen, s.served[p] = append(seen, p), true
				s.pattern(r, p)
			}
		}
	}
	s.depth--
}

func (s *site) pattern(r *replay.Router, p *pattern) {
	switch p.function {
	case "i18n_patterns":
		s.list(r.Branch(p.Call, "{"+language+"}/", nil), replay.ListOf(p.Rest(0)...))
		if p.Arg(-1, "prefix_default_language") == false {
			s.list(r, replay.ListOf(p.Rest(0)...))
		}
	case "static":
		if view := p.Arg(1, "view"); views.Of(view).Exists() {
			s.serve(r, p.Call, strings.TrimPrefix(p.Text(0, "prefix"), "/")+"{path}", view)
		}
	case "path":
		s.enter(r, p.Call, conf.Route(p.Text(0, "route")))
	default:
		for _, path := range conf.Expression(cmp.Or(p.Text(0, "route"), p.Text(0, "regex"))) {
			s.enter(r, p.Call, path)
		}
	}
}

// enter puts the view or the patterns of an entry at a path.
func (s *site) enter(r *replay.Router, c *replay.Call, path string) {
	source, _ := c.Site()
	for _, target := range replay.Alternatives(c.Arg(1, "view")) {
		if included, ok := target.(*inclusion); ok {
			from, _ := included.Site()
			s.include(r, c, from, path, included.Arg(0, "arg"))
		} else if replay.IsList(target) {
			s.include(r, c, source, path, target)
		} else if written := views.SiteOf(c).Argument(1, "view"); written.Source == nil || source.Facts.Name(source.Facts.NameOf(written.ID)) != "urls" {
			s.serve(r, c, path, target) // and not the tables of a library, such as admin.site.urls
		}
	}
}

// include takes a module, its name or a list of patterns, any of them perhaps paired with a namespace.
func (s *site) include(r *replay.Router, c *replay.Call, from *graph.Source, path string, target replay.Value) {
	if items := replay.Items(target); replay.IsList(target) && len(items) > 1 && (isText(items[1]) || items[1] == replay.None) {
		target = items[0]
	}
	if name, ok := target.(string); ok {
		if target = nil; !strings.Contains(name, replay.Hole) {
			target = s.Import(from, name)
		}
	}
	switch module, isModule := target.(*link.Value); {
	case isModule && module.Is(link.Module) && module.Symbol.Exists():
		r.Attach(c, s.table(module).Object, path, nil, 0)
	case replay.IsUnknown(target), isModule && (module == nil || r.Kind == replay.Application || s.Language().Standard(module.Text)):
		r.Include(c, nil, path, nil, 0)
	case !isModule:
		s.list(r.Branch(cmp.Or(c, s.CallAt(from, 0)), path, nil), target)
	}
}

func isText(v replay.Value) bool {
	_, ok := v.(string)
	return ok
}
