package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func finish(p *replay.Program) {
	var applications []*application
	served, lost := map[graph.Symbol]bool{}, false
	for _, r := range p.RoutersOf(title) {
		if a, ok := r.State.(*application); ok {
			a.load()
			for _, controller := range a.controllers {
				a.serve(controller)
				served[controller.class.Symbol] = true
			}
			applications, lost = append(applications, a), lost || a.lost
		}
	}
	for _, file := range p.Files {
		if !slices.Contains(file.SetUp, 0) {
			continue
		}
		for id := range file.Facts.Decls {
			s := file.Symbol(facts.DeclID(id))
			if s.Decl().Kind != facts.Class || s.Decl().Decorators == 0 || served[s] || isBaseOfAny(p, s, served) {
				continue
			}
			controller := decoratorsIn(p, s.Source, s.Decl().Decorators).find("Controller")
			switch {
			case controller == nil:
			case lost && len(applications) == 1: // nothing else could serve it
				applications[0].serve(hosted{class: p.Declared(s)})
			default:
				loose := emptyApplication(controller.Call, p.NewRouter(title, replay.Group))
				loose.serve(hosted{class: p.Declared(s)})
				if lost {
					p.Shared(title).Attach(nil, loose.router.Object, replay.Hole, nil, 0)
				}
			}
		}
	}
}

func isBaseOfAny(p *replay.Program, class graph.Symbol, controllers map[graph.Symbol]bool) bool {
	for controller := range controllers {
		if slices.ContainsFunc(p.Lineage(p.Declared(controller)), func(base *link.Value) bool { return base.Is(link.Class) && base.Symbol == class }) {
			return true
		}
	}
	return false
}

// serve registers the routes of a controller.
func (a *application) serve(h hosted) {
	shared := decoratorsOf(a.Program, h.class)
	controller := shared.find("Controller")
	if controller == nil {
		return
	}
	prefixes, version := controller.Arg(0, ""), replay.None
	if !isText(prefixes) && !replay.IsList(prefixes) {
		prefixes, version = a.Option(prefixes, "path"), a.Option(prefixes, "version")
	}
	for _, handler := range decoratedMethods(a.Program, h.class) {
		own := decoratorsIn(a.Program, handler.Source, handler.Decl().Decorators)
		i := slices.IndexFunc(own, func(m *made) bool { return verbs[m.name] != "" })
		if i < 0 {
			continue
		}
		route, method, ownVersion := own[i], verbs[own[i].name], replay.None
		if decorator := own.find("Version"); decorator != nil {
			ownVersion = decorator.Arg(0, "")
		}
		around := a.around(handler, slices.Concat(own, shared))
		router := a.router
		if filters := a.filters(slices.Concat(own, shared)); len(filters) > 0 {
			router = router.Branch(route.Call, "", nil)
			router.Catches = filters
		}
		for _, prefix := range pathsOf(prefixes) {
			for _, last := range pathsOf(route.Arg(0, "")) {
				path := replay.JoinTrimmed(replay.JoinTrimmed(a.paths[h.module], prefix), last)
				for _, segment := range a.versions(ownVersion, version) {
					before := append(a.middlewareFor(h.class.Symbol, method, segment+path), around...)
					router.Handle(route.Call, method, replay.JoinTrimmed(a.prefixOf(method, path)+segment, path), handler.Key(), before)
				}
			}
		}
	}
}

// decoratedMethods returns those of a class, and those that it inherits and does not replace.
func decoratedMethods(p *replay.Program, class *link.Value) (all []graph.Symbol) {
	replaced := map[string]bool{}
	for _, base := range p.Lineage(class) {
		if !base.Is(link.Class) {
			continue
		}
		source, first := base.Symbol.Source, len(all)
		for _, b := range source.Facts.BindingsOf(base.Symbol.Index) {
			s := source.Symbol(b.Decl)
			if d := s.Decl(); d.Kind == facts.Method && d.Decorators != 0 && d.Flags&facts.Static == 0 && !replaced[s.Name()] {
				all = append(all, s)
			}
			replaced[s.Name()] = true
		}
		slices.SortFunc(all[first:], graph.Symbol.Compare)
	}
	return all
}
