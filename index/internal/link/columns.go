package link

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Word is a name as a site gives it.
type Word struct {
	Name string
	Site facts.ExprID
	Part graph.Part // of a string; zero if the word is not spelled out, or is all of the site
	// Via is the field of a schema that asks for the name, where the site only uses that schema.
	Via graph.Symbol
}

// WordAt returns the word of a keyword, a member or a whole string.
func (l *FileLinker) WordAt(site facts.ExprID) Word {
	return Word{Name: l.Source.Facts.Name(l.Source.Facts.NameOf(site)), Site: site}
}

// WordIn returns the word that begins at an offset of a string.
func WordIn(site facts.ExprID, offset int, name string) Word {
	return Word{Name: name, Site: site, Part: graph.Part{Offset: uint16(offset), Length: uint16(len(name))}}
}

// UseWord links a word to the member of a class that it names, and returns that.
// Where there is none, fails says whether that is an error.
func (l *FileLinker) UseWord(class *Value, w Word, kind graph.EdgeKind, fails bool) Meaning {
	return l.useWord(class, w, kind, fails, false)
}

// UseQueried is UseWord for a name in a query, which the rule Queried finds.
func (l *FileLinker) UseQueried(model *Value, w Word, kind graph.EdgeKind, fails bool) Meaning {
	return l.useWord(model, w, kind, fails, true)
}

// lookUp finds a name as a member, or as a query would.
func (e *Evaluator) lookUp(class *Value, name string, queried bool) (Meaning, bool) {
	if !queried {
		return e.classMember(class, name)
	}
	for i := range e.language.Libraries {
		if rule := e.language.Libraries[i].Queried; rule != nil {
			if m, found := rule(e, class, name); found {
				return m, true
			}
		}
	}
	return Meaning{}, false
}

func (l *FileLinker) useWord(class *Value, w Word, kind graph.EdgeKind, fails, queried bool) Meaning {
	m, found := l.lookUp(class, w.Name, queried)
	if !found && class.Symbol.Exists() {
		_, absent := l.suppliedFromOutside(class, w.Name)
		miss := graph.Miss{Owner: class.Symbol.Key(), Site: w.Site, Part: w.Part, Proven: absent && fails, Queried: queried}
		if w != l.WordAt(w.Site) {
			miss.Name, miss.Via = w.Name, w.Via.Key()
		}
		l.links.Misses = append(l.links.Misses, miss)
	} else if m.Decl.Exists() {
		l.edgeAt(m.Decl.Key(), w, kind, 0)
	}
	return m
}

// UseMember is UseWord for the name of a site.
func (l *FileLinker) UseMember(class *Value, site facts.ExprID, kind graph.EdgeKind, fails bool) graph.Symbol {
	return l.UseWord(class, l.WordAt(site), kind, fails).Decl
}

// UseKeywords links each keyword of a call to the member of a class that it
// names, and reports whether there was any.
func (l *FileLinker) UseKeywords(c Call, class *Value, kind graph.EdgeKind, fails bool) (used bool) {
	for _, arg := range c.Args() {
		if l.Source.Facts.Exprs[arg].Kind == facts.Keyword {
			l.UseMember(class, facts.ExprID(arg), kind, fails)
			used = true
		}
	}
	return used
}

// UseModel says that a site reads or writes rows of a model. Flags may be Creates.
func (l *FileLinker) UseModel(model graph.Symbol, site facts.ExprID, kind graph.EdgeKind, flags graph.EdgeFlags) {
	l.Edge(model, site, kind, flags|graph.Implicit)
}

// UseTable links a word that names a table in the database. Flags may be Creates.
func (l *FileLinker) UseTable(w Word, kind graph.EdgeKind, flags graph.EdgeFlags) {
	if !IsMigration(l.Source) {
		l.edgeAt(graph.StoreKey(w.Name, ""), w, kind, flags)
	}
}

// UseColumn links a word that names a column of a table in the database.
func (l *FileLinker) UseColumn(table string, w Word, kind graph.EdgeKind) {
	if !IsMigration(l.Source) {
		l.edgeAt(graph.StoreKey(table, w.Name), w, kind, 0)
	}
}

func (l *FileLinker) edgeAt(to graph.Key, w Word, kind graph.EdgeKind, flags graph.EdgeFlags) {
	if w.Via.Exists() {
		flags |= graph.Implicit
	}
	l.add(graph.Edge{To: to, Site: w.Site, Part: w.Part, Kind: kind, Flags: flags})
}

// Store says that a model stands for a table, or a field for a column. They may
// be declared in another file, where only their use shows what they are.
func (l *FileLinker) Store(s graph.Store) {
	if s.Table != "" && s.Decl != 0 && !IsMigration(l.Source) && !slices.Contains(l.links.Stores, s) {
		l.links.Stores = append(l.links.Stores, s)
	}
}

// IsMigration reports whether the names of tables and columns in a file are history.
func IsMigration(source *graph.Source) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(source.Path)), "/") {
		if strings.HasSuffix(folder, "migrations") || folder == "migration" || folder == "migrate" {
			return true
		}
	}
	return source.Facts.Binding(facts.Module, "down_revision") != nil
}
