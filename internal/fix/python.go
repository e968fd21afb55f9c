package fix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

var dottedName = regexp.MustCompile(`^\.*([\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*)?$`)

// modulePath returns the path that Python's dotted name for a file follows.
func modulePath(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
}

func dotted(folders string) string { return strings.ReplaceAll(folders, "/", ".") }

// pythonSpellings is relative if the model is, and else begins at the root that the file's other imports do.
func pythonSpellings(p *Planner, d *document, module graph.Symbol, model spelled) (spellings []string) {
	target := modulePath(module.Source.Path)
	for _, m := range p.models(d, model) {
		if up, down := relative(d.Path, target); m.spelling[0] == '.' && p.staysInPackage(d.Path, up) && (up == 0 || m == model) {
			spellings = append(spellings, strings.Repeat(".", up+1)+dotted(down))
		} else if root, rooted := strings.CutSuffix(dotted(modulePath(m.path)), m.spelling); rooted && (m == model || strings.Contains(m.spelling, ".")) && strings.HasPrefix(dotted(target), root) {
			spellings = append(spellings, dotted(target)[len(root):])
		}
	}
	root := path.Dir(target)
	for folder := root; folder != "."; folder = path.Dir(folder) {
		if p.now.File(folder+"/__init__.py") != nil {
			root = path.Dir(folder)
		}
	}
	spellings = append(spellings, dotted(strings.TrimPrefix(target, root+"/")), dotted(target))
	return slices.DeleteFunc(spellings, func(spelling string) bool { return !dottedName.MatchString(spelling) })
}

// staysInPackage reports whether a relative import may go up so many folders.
func (p *Planner) staysInPackage(file string, up int) bool {
	return up == 0 || p.now.File(path.Join(path.Dir(file), strings.Repeat("../", up), "__init__.py")) != nil
}

// submoduleAddress is the destination of a module that is imported from its package.
func (p *Planner) submoduleAddress(d *document, from address, was graph.Symbol) (address, *plan, bool) {
	heir := p.Heir(was)
	if !heir.Exists() || path.Base(modulePath(was.Source.Path)) != from.member {
		return from, nil, false
	}
	to, nested := submoduleAt(p.spell(d, heir, spelled{from.spelling, path.Dir(modulePath(was.Source.Path)) + "/__init__.py"}))
	if !nested || !p.isSubmodule(d, to, heir) {
		return from, nil, false
	}
	return to, nil, true
}

// submoduleAt splits a dotted name into a package and a module, if it has both.
func submoduleAt(spelling string) (address, bool) {
	dot := strings.LastIndexByte(spelling, '.')
	if dot < 0 || dot == len(spelling)-1 {
		return address{}, false
	} else if strings.Trim(spelling[:dot], ".") == "" {
		return address{spelling[:dot+1], spelling[dot+1:]}, true
	}
	return address{spelling[:dot], spelling[dot+1:]}, true
}

// isSubmodule reports whether a package has nothing else by the name of a module.
func (p *Planner) isSubmodule(d *document, at address, module graph.Symbol) bool {
	parent := p.now.resolve(d.Source, at.spelling)
	return !parent.Exists() || parent.Source == d.Source || p.now.submodule(d.File, parent, at.member) == module
}

// respellDotted sees to the uses of "import a.b", which spell all of it out again.
func (s *statement) respellDotted(it *item) bool {
	old := s.addressOf(it.site).spelling
	oldHead, _, _ := strings.Cut(old, ".")
	head, _, _ := strings.Cut(it.to.spelling, ".")
	if head == "" || head != oldHead && !s.isFree(head) && !s.importsOther(head, it.site) {
		return false
	}
	it.uses = map[facts.ExprID][]Edit{}
	for i, x := range s.Facts.Exprs {
		id := facts.ExprID(i)
		if x.Kind != facts.Name || s.nameOf(id) != oldHead || !s.isImported(x.Def()) {
			continue
		}
		switch written := s.dottedFrom(x.Pos); {
		case written == old || strings.HasPrefix(written, old+"."):
			it.uses[id] = []Edit{s.replace(facts.Span{Start: x.Pos, End: x.Pos + uint32(len(old))}, it.to.spelling)}
			if head != oldHead && s.isCaptured(id, head, graph.Symbol{}) {
				return false
			}
		case head != oldHead && s.importOf(id) == it.site && !s.importsOther(oldHead, it.site):
			return false // it needs the first part, which would no longer be bound
		}
	}
	return true
}

var leadingName = regexp.MustCompile(`^[\pL\pN_.]*`)

func (d *document) dottedFrom(offset uint32) string {
	return string(leadingName.Find(d.tree.Source()[offset:]))
}

func (d *document) isImported(id facts.DefID) bool {
	def := d.Facts.Defs[id]
	if def.Kind == facts.Merged {
		return !slices.ContainsFunc(d.Facts.List(facts.ListID(def.Of)), func(part int32) bool { return !d.isImported(facts.DefID(part)) })
	}
	return def.Kind == facts.Imported
}

// importsOther reports whether an import other than one binds a name as the first part of a module.
func (d *document) importsOther(head string, site facts.ExprID) bool {
	f := d.Facts
	return slices.ContainsFunc(f.Defs, func(def facts.Def) bool {
		return def.Kind == facts.Imported && def.Value != site && f.Name(def.Name) == head && f.Imports[f.Exprs[def.Value].A].Head
	})
}

func addPythonImport(d *document, spelling, name string, _ graph.Symbol) (Edit, bool) {
	line := "from " + spelling + " import " + name
	if last := d.lastImport(); last != syntax.None {
		return d.lineAfter(last, line)
	}
	// The comments right above the first statement belong to it, but for those that begin the file.
	start, previous := uint32(0), syntax.None
	for n := range d.tree.NamedChildren(syntax.Root) {
		if previous == syntax.None || d.tree.Kind(previous) != kComment || d.tree.Start(n) > d.tree.End(previous)+1 || isPreamble(d.textOf(previous)) {
			start = d.tree.Start(n)
		}
		if previous = n; d.tree.Kind(n) != kComment && (d.tree.Kind(n+1) != kString || d.span(n) != d.span(n+1)) {
			return d.insert(start, line+"\n\n\n"), true
		}
	}
	return Edit{}, false
}

func isPreamble(comment string) bool {
	return strings.HasPrefix(comment, "#!") || strings.Contains(comment, "coding")
}
