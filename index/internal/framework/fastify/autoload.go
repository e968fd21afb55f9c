package fastify

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// loader registers each file of a folder as a plugin.
type loader struct {
	*replay.Call
	options replay.Value
	files   []string // those that may set something up
}

var (
	indexFile = regexp.MustCompile(`^index\.[cm]?[jt]s$`)
	hooksFile = regexp.MustCompile(`^[_.]?auto_?hooks\.[cm]?[jt]s$`)
)

func isAutoload(plugin replay.Value) bool {
	library, _ := plugin.(*link.Value)
	return isFrom(library, "@fastify/autoload") || isFrom(library, "fastify-autoload")
}

// untypedRoot knows an instance by its loading a folder. Fastify's command line hands one to a file that nothing calls.
func untypedRoot(p *replay.Program, receiver replay.Value, name string) replay.Value {
	if receiver != nil || name != "register" {
		return nil
	}
	return replay.Native(func(c *replay.Call) replay.Value {
		if !isAutoload(c.Arg(0, "")) {
			return nil
		}
		return register(p.Shared(title), c)
	})
}

// autoload follows a folder that is joined to something unknown, which is
// taken for the calling file's own folder if plugins are found there.
func autoload(r *replay.Router, c *replay.Call, options replay.Value) {
	relative, joined := strings.CutPrefix(replay.Text(c.Option(options, "dir")), replay.Hole+"/")
	if !joined {
		return
	}
	l, prefix := loader{Call: c, options: options}, prefixIn(c, c.Option(options, "options"))
	if scopeOf(r).parent == nil { // it is the root, whose options come from the command line
		r.Kind, prefix = replay.Application, strings.TrimPrefix(prefix, replay.Hole)
	}
	for _, file := range c.Files {
		l.files = append(l.files, file.Path)
	}
	caller, _ := c.Site()
	l.folder(r, path.Join(path.Dir(caller.Path), relative), prefix, "", nil)
}

func (l *loader) is(option string, value bool) bool { return l.Option(l.options, option) == value }

// folder loads one whose routes go under base, and then under the names of the folders down to it.
func (l *loader) folder(r *replay.Router, dir, base, names string, inherited []string) {
	plugins, hookFiles, folders := l.list(dir)
	hookFiles = slices.Concat(inherited, hookFiles)
	home := r
	if !l.is("autoHooks", true) {
		hookFiles = nil
	} else if len(hookFiles) > 0 {
		home = enclose(r, l.Call, "")
	}
	for _, file := range hookFiles {
		l.Invoke(unshared(exported(l.Call, l.Layout().Module(file))), home.Object)
	}
	for _, file := range plugins {
		module := l.Layout().Module(file)
		prefix := replay.Join(base, names)
		if own, has := l.Member(module, "prefixOverride").(string); has {
			prefix = own
		} else if own, has := l.Member(module, "autoPrefix").(string); has {
			prefix = replay.Join(base, own)
		}
		load(home, l.Call, module, prefix, l.Option(l.options, "options"))
	}
	if !l.is("cascadeHooks", true) {
		hookFiles = nil
	}
	for _, name := range folders {
		l.folder(r, path.Join(dir, name), base, replay.Join(names, l.segment(name)), hookFiles)
	}
}

func unshared(plugin replay.Value) replay.Value {
	if s, isShared := plugin.(*shared); isShared {
		return s.plugin
	}
	return plugin
}

func (l *loader) segment(folder string) string {
	switch name, underscored := strings.CutPrefix(folder, "_"); {
	case l.is("dirNameRoutePrefix", false):
		return ""
	case underscored && l.is("routeParams", true):
		return ":" + name
	}
	return folder
}

// list returns what a folder holds. An index hides the plugins beside it.
func (l *loader) list(dir string) (plugins, hookFiles, folders []string) {
	below := map[string]bool{}
	for _, file := range l.files {
		rest, within := strings.CutPrefix(file, dir+"/")
		switch name, _, deeper := strings.Cut(rest, "/"); {
		case !within:
		case deeper:
			below[name] = true
		case hooksFile.MatchString(name):
			hookFiles = append(hookFiles, file)
		default:
			plugins = append(plugins, file)
		}
	}
	if i := slices.IndexFunc(plugins, func(file string) bool { return indexFile.MatchString(path.Base(file)) }); i >= 0 {
		plugins = plugins[i : i+1]
	}
	return plugins, hookFiles, slices.Sorted(maps.Keys(below))
}
