package nest

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
)

// application is the state of what NestFactory makes.
type application struct {
	*replay.Call
	router *replay.Router

	prefix     string
	unprefixed []pattern

	versioned      bool // by the path
	versionPrefix  string
	defaultVersion replay.Value

	// global has what is applied to every route, by the decorator that applies it to one.
	global map[string][]replay.Value
	modules
}

func routerKind(class string) (replay.RouterKind, bool) {
	library, name, _ := strings.Cut(class, ".")
	return replay.Application, applicationTypes[name] && strings.HasPrefix(library, scope)
}

func newApplication(c *replay.Call) replay.Value {
	a := emptyApplication(c, c.NewRouter(title, replay.Application))
	a.router.State = a
	return a.router.Object
}

func emptyApplication(c *replay.Call, r *replay.Router) *application {
	r.Object.Made = c
	return &application{Call: c, router: r, global: map[string][]replay.Value{}}
}

// promised lets an application stand for the promise of itself that NestFactory gives.
func promised(r *replay.Router, name string) replay.Value {
	if name != "then" {
		return nil
	}
	return replay.Native(func(c *replay.Call) replay.Value { return c.Invoke(c.Arg(0, ""), r.Object) })
}

var methods = map[string]replay.Method{
	"setGlobalPrefix":       on((*application).setGlobalPrefix),
	"enableVersioning":      on((*application).enableVersioning),
	"use":                   on((*application).use),
	"useGlobalGuards":       globally("UseGuards"),
	"useGlobalInterceptors": globally("UseInterceptors"),
	"useGlobalPipes":        globally("UsePipes"),
	"useGlobalFilters":      globally("UseFilters"),
	"apply":                 on((*consumer).apply),
	"exclude":               on((*consumer).exclude),
	"forRoutes":             on((*consumer).forRoutes),
}

// on returns a method of the routers that have some state.
func on[State any](method func(State, *replay.Call)) replay.Method {
	return func(r *replay.Router, c *replay.Call) replay.Value {
		if state, ok := r.State.(State); ok {
			method(state, c)
		}
		return r.Object
	}
}

func globally(decorator string) replay.Method {
	return on(func(a *application, c *replay.Call) {
		a.global[decorator] = append(a.global[decorator], each(c.Rest(0)...)...)
	})
}

func (a *application) setGlobalPrefix(c *replay.Call) {
	a.prefix, a.unprefixed = c.Text(0, ""), a.patternsOf(c.Option(c.Arg(1, ""), "exclude"))
}

func (a *application) enableVersioning(c *replay.Call) {
	options := c.Arg(0, "")
	a.versioned = options == replay.None || externalName(c.Option(options, "type")) == "VersioningType.URI"
	a.defaultVersion = c.Option(options, "defaultVersion")
	switch prefix := c.Option(options, "prefix"); prefix {
	case replay.None:
		a.versionPrefix = "v"
	case false:
		a.versionPrefix = ""
	default:
		a.versionPrefix = replay.Text(prefix)
	}
}

func (a *application) use(c *replay.Call) {
	paths, chain := []replay.Value{""}, c.Rest(0)
	if first := each(c.Arg(0, "")); len(first) > 0 && isText(first[0]) {
		paths, chain = first, c.Rest(1)
	}
	for _, path := range paths {
		a.router.Use(c, replay.Scope{Path: pathOf(path)}, c.CodeOf(chain))
	}
}

func isText(v replay.Value) bool {
	_, is := v.(string)
	return is
}

// versions returns what stands between the prefix and the path of a route, for each of its versions.
// Declared has those of its method and of its controller.
func (a *application) versions(declared ...replay.Value) (segments []string) {
	declared = append(declared, a.defaultVersion)
	i := slices.IndexFunc(declared, func(v replay.Value) bool { return v != replay.None })
	if !a.versioned || i < 0 {
		return []string{""}
	}
	for _, version := range each(declared[i]) {
		if externalName(version) == "VERSION_NEUTRAL" {
			segments = append(segments, "")
		} else {
			segments = append(segments, "/"+a.versionPrefix+replay.Text(version))
		}
	}
	return segments
}

// prefixOf returns the global prefix of a route, unless that is excluded.
func (a *application) prefixOf(method, path string) string {
	if anyMatches(a.unprefixed, method, path) {
		return ""
	}
	return replay.JoinTrimmed("", a.prefix)
}
