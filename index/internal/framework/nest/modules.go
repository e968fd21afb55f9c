package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// modules is what those of one application hold.
type modules struct {
	seen        map[replay.Value]bool // classes go by their symbols
	controllers []hosted
	providers   []*link.Value
	paths       map[graph.Symbol]string // that RouterModule gives
	strategies  map[string][]graph.Key
	middleware  []*binding
	// lost is set if some module or controller is not known.
	lost bool
}

// hosted is a controller with the module that lists it.
type hosted struct {
	class  *link.Value
	module graph.Symbol
}

// globalTokens has the decorator that each applies everywhere.
var globalTokens = map[string]string{"APP_GUARD": "UseGuards", "APP_INTERCEPTOR": "UseInterceptors", "APP_PIPE": "UsePipes", "APP_FILTER": "UseFilters"}

// maxModules bounds modules that make themselves anew without end.
const maxModules = 20_000

func (a *application) load() {
	a.seen, a.paths = map[replay.Value]bool{}, map[graph.Symbol]string{}
	a.include(a.Arg(0, ""))
}

// include takes in modules: classes, or objects that add to one.
func (a *application) include(imports replay.Value) {
	for _, v := range each(imports) {
		if own, ok := v.(*made); ok {
			if own.name == "RouterModule.register" {
				a.route("", own.Arg(0, ""))
			}
		} else if class := classOf(v); class != nil {
			a.includeClass(class)
		} else if replay.IsUnknown(v) {
			a.includeUnknown(replay.Making(v))
		} else if host := classOf(a.Option(v, "module")); host != nil && !a.seen[v] && len(a.seen) < maxModules {
			a.seen[v] = true
			a.includeClass(host)
			a.read(host.Symbol, v)
		}
	}
}

func (a *application) includeClass(class *link.Value) {
	if a.seen[class.Symbol] {
		return
	}
	a.seen[class.Symbol] = true
	a.configure(class)
	if module := decoratorsOf(a.Program, class).find("Module"); module != nil {
		a.read(class.Symbol, module.Arg(0, ""))
	}
}

// includeUnknown takes what a call gave, if any did. A library's module has no controllers of the workspace.
func (a *application) includeUnknown(making *replay.Call) {
	switch {
	case making == nil:
		a.lost = true
	case making.Callee().Is(link.External):
	default:
		// A builder may give a module its methods by way of a base that is not known.
		source, site := making.Site()
		callee := source.Facts.Exprs[source.Facts.Exprs[site].B]
		if callee.Kind == facts.Member && making.Callee() == nil && a.Eval(source, callee.Operand()).Is(link.Class) {
			a.includeClass(a.Eval(source, callee.Operand()))
		} else {
			a.lost = true
		}
	}
}

func (a *application) read(module graph.Symbol, metadata replay.Value) {
	for _, v := range each(a.Option(metadata, "controllers")) {
		if class := classOf(v); class != nil {
			a.controllers = append(a.controllers, hosted{class, module})
		} else {
			a.lost = a.lost || replay.IsUnknown(v)
		}
	}
	for _, provider := range each(a.Option(metadata, "providers")) {
		a.provide(provider)
	}
	a.include(a.Option(metadata, "imports"))
}

func (a *application) provide(provider replay.Value) {
	if class := classOf(provider); class != nil {
		a.providers = append(a.providers, class)
		return
	}
	if decorator := globalTokens[externalName(a.Option(provider, "provide"))]; decorator != "" {
		provided := each(a.Option(provider, "useClass"), a.Option(provider, "useExisting"), a.Option(provider, "useValue"))
		if factory := a.Option(provider, "useFactory"); factory != replay.None {
			provided = each(a.Invoke(factory))
		}
		a.global[decorator] = slices.Concat(a.global[decorator], provided)
	}
}

// route reads the tree that gives modules their paths.
func (a *application) route(prefix string, routes replay.Value) {
	for _, v := range each(routes) {
		if class := classOf(v); class != nil {
			a.paths[class.Symbol] = prefix
		} else if !replay.IsUnknown(v) && !a.seen[v] {
			a.seen[v] = true
			path := replay.JoinTrimmed(prefix, pathsOf(a.Option(v, "path"))[0])
			a.route(path, replay.ListOf(a.Option(v, "module"), a.Option(v, "children")))
			delete(a.seen, v)
		}
	}
}
