package explore

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// inertDecorators are known to register nothing.
var inertDecorators = []string{"staticmethod", "classmethod", "property", "cached_property", "dataclass", "cache", "lru_cache", "contextmanager", "abstractmethod"}

func isDecorated(s graph.Symbol) bool {
	f := s.Source.Facts
	return slices.ContainsFunc(f.List(s.Decl().Decorators), func(id int32) bool { return !slices.Contains(inertDecorators, f.Name(f.NameOf(facts.ExprID(id)))) })
}

// isRunFromOutside reports whether the language, a framework or a decorator may use a declaration that no code names.
func isRunFromOutside(g *graph.Graph, s graph.Symbol) bool {
	_, hasRole := g.Role(s.Key())
	switch d := s.Decl(); {
	case hasRole, d.Flags&(facts.Entry|facts.Fallback) != 0, len(g.Stores(s.Key())) > 0:
		return true
	case d.Parent != facts.Module || d.Receiver != 0:
		return false
	case d.Kind == facts.Variable:
		// Its value is worked out as the file loads, and settings are read by name.
		value := s.Source.Facts.Exprs[s.Source.Facts.Assigned(s.Index)].Kind
		return value == facts.Call || value == facts.Await || s.Source.Language == "python" && !isPrivate(s.Name()) || s.Name() == "_"
	}
	return isDecorated(s) || registersItself(g, s, 0)
}

func isPrivate(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__")
}

// maxAncestors ends the search through bases that go round in a circle.
const maxAncestors = 16

func basesOf(g *graph.Graph, class graph.Symbol) (bases []graph.Symbol) {
	for _, use := range g.UsesBy(class.Key()) {
		if base := g.Symbol(use.To); use.Kind == graph.Extends && base.Exists() {
			bases = append(bases, base)
		}
	}
	return bases
}

// registersItself reports whether a base hears of each class that derives from it.
func registersItself(g *graph.Graph, class graph.Symbol, depth int) bool {
	f := class.Source.Facts
	if class.Decl().Bases == 0 && depth == 0 {
		return false
	}
	return f.ClassKeyword(class.Index, "metaclass") != 0 || depth > 0 && f.Binding(class.Index, "__init_subclass__") != nil ||
		depth < maxAncestors && slices.ContainsFunc(basesOf(g, class), func(base graph.Symbol) bool { return registersItself(g, base, depth+1) })
}

// hasForeignRelative reports whether code that cannot be followed may call the methods of a class, or of
// one that it is mixed into: a library's base, or a look-up by a name that is worked out.
func hasForeignRelative(g *graph.Graph, class graph.Symbol) bool {
	return slices.ContainsFunc(append(g.Subclasses(class), class), func(relative graph.Symbol) bool { return hasForeignBase(g, relative, 0) })
}

func hasForeignBase(g *graph.Graph, class graph.Symbol, depth int) bool {
	if class.Decl().Kind != facts.Class || computesNames(class) {
		return true
	} else if depth == maxAncestors {
		return false
	}
	bases := basesOf(g, class)
	return len(bases) < len(class.Source.Facts.List(class.Decl().Bases)) || slices.ContainsFunc(bases, func(base graph.Symbol) bool { return hasForeignBase(g, base, depth+1) })
}

func computesNames(class graph.Symbol) bool {
	f := class.Source.Facts
	for id, end := f.ExprsUnder(class.Decl().Stmt); id < end; id++ {
		if f.Exprs[id].Kind == facts.Call && f.Name(f.NameOf(id)) == "getattr" && f.Literal(f.Argument(id, 1, "")) == "" {
			return true
		}
	}
	return false
}

// goesWithItsOwner reports whether a declaration is taken to be used if the one that it is in is.
func goesWithItsOwner(g *graph.Graph, s graph.Symbol) bool {
	d, owner := s.Decl(), s.Parent()
	switch {
	case d.Transparent(), d.Flags&(facts.Anonymous|facts.Local|facts.Accessor|facts.Overload) != 0, d.Ordinal != 0, d.Kind == facts.Field:
		return true
	case d.Receiver != 0:
		return token.IsExported(s.Name()) // a library's interface may have it
	case owner.Index == facts.Module:
		return false
	case d.Kind != facts.Method || owner.Decl().Form != facts.Plain || owner.Decl().Transparent() || owner.Decl().Parent != facts.Module:
		return true
	}
	return s.Name() == "constructor" || s.Name() == "toJSON" || strings.HasSuffix(s.Name(), "__") || isDecorated(s) || isDecorated(owner) || hasForeignRelative(g, owner)
}

// isPublic reports whether a declaration is offered to code outside the workspace.
func isPublic(g *graph.Graph, s graph.Symbol) bool {
	f, owner := s.Source.Facts, s.Parent()
	switch {
	case f.Package != 0:
		return token.IsExported(s.Name()) && owner.Index == facts.Module && s.Decl().Receiver == 0 &&
			f.Name(f.Package) != "main" && !strings.Contains("/"+s.Source.Path, "/internal/")
	case owner.Index != facts.Module:
		return s.Decl().Kind == facts.Method && !isPrivate(s.Name()) && isPublic(g, owner)
	case isFront(s.Source) && !isPrivate(s.Name()) && isExported(s):
		return true
	}
	// A default export is what frameworks take from a file.
	fallback := f.Binding(facts.Module, "default")
	return fallback != nil && fallback.Decl == s.Index || slices.ContainsFunc(g.Uses(s.Key()), func(use graph.Use) bool {
		return use.Kind == graph.Imports && isFront(use.File.Source) && use.File.Facts.Binding(facts.Module, s.Name()) != nil
	})
}

func isExported(s graph.Symbol) bool {
	return slices.ContainsFunc(s.Source.Facts.BindingsOf(facts.Module), func(b facts.Binding) bool { return b.Decl == s.Index })
}

// isFront reports whether a file stands for its folder, or only declares types.
func isFront(source *graph.Source) bool {
	name := path.Base(source.Path)
	return strings.HasPrefix(name, "__init__.") || strings.HasPrefix(name, "index.") || strings.Contains(name, ".d.") || strings.HasSuffix(name, ".pyi")
}
