package python

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func isEnum(library, _ string) bool { return library == "enum" }

func enumMember(e *link.Evaluator, field graph.Symbol) *link.Value {
	class := e.Declared(field.Parent())
	if isPlainField(field.Source.Facts, field.Index) && e.Inherits(class, isEnum) {
		return e.AsType(class)
	}
	return nil
}

var (
	emptyBases       = lang.Words("ABC Generic Protocol object")
	exceptionMembers = lang.Words("args with_traceback add_note __cause__ __context__ __traceback__ __notes__ __init__")
	enumMembers      = lang.Words("name value _name_ _value_ __members__ _member_map_ _member_names_ _value2member_map_ _missing_")
	threadMembers    = lang.Words("__init__ run start join is_alive name ident native_id daemon getName setName isDaemon setDaemon")
	// containerMembers are those of any standard collection or mapping.
	containerMembers = lang.Words(`add append appendleft clear close copy count data default_factory difference difference_update discard
		extend extendleft fromkeys get index insert intersection intersection_update isdisjoint issubset issuperset items keys maps
		maxlen move_to_end new_child parents pop popitem popleft remove reverse rotate send setdefault sort symmetric_difference
		symmetric_difference_update throw union update values aclose asend athrow`)
	tupleMembers = lang.Words("count index _asdict _replace _make _fields _field_defaults")
)

// standardBase knows the members of the bases that have few.
func standardBase(base *link.Value, name string) (supplies, known bool) {
	library, class := base.Origin()
	switch {
	case base.Is(link.Collection), base.Is(link.Mapping):
		return containerMembers[name] || strings.HasPrefix(name, "__"), true
	case library == "threading" && class == "Thread":
		return threadMembers[name], true
	case library == "dataclasses":
		return name == "__init__", true
	case !typingLibraries[library] && library != "abc" && library != "enum":
		return false, false
	case emptyBases[class]:
		return false, true
	case library == "enum":
		return enumMembers[name] || name == "__new__" || class != "Enum" && isScalarMember(name), true
	case class == "TypedDict":
		return containerMembers[name] || strings.HasPrefix(name, "__"), true
	case class == "NamedTuple":
		return tupleMembers[name] || name == "__init__", true
	case class == "Exception", class == "BaseException", class == "ValueError", class == "RuntimeError", class == "TypeError":
		return exceptionMembers[name], true
	case class == "str", class == "int":
		return isScalarMember(name), true
	}
	return false, false
}

func isScalarMember(name string) bool {
	return textMethods[name] || splitMethods[name] || scalarMembers[name]
}

var scalarMembers = lang.Words(`count endswith find index isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric
	isprintable isspace istitle isupper maketrans rfind rindex startswith real imag numerator denominator conjugate
	bit_length bit_count to_bytes from_bytes`)

// isRecord matches what gives a class a constructor that takes its fields.
func isRecord(library, name string) bool {
	switch library {
	case "dataclasses":
		return name == "dataclass"
	case "typing", "typing_extensions":
		return name == "NamedTuple" || name == "TypedDict"
	case "attr", "attrs":
		return true
	}
	return false
}

func standardIndex(e *link.Evaluator, v *link.Value, key string) *link.Value {
	switch {
	case v.Is(link.Class) && e.Inherits(v, isEnum):
		return e.AsType(v)
	case v.Is(link.Instance) && key != "" && e.Inherits(v, func(_, name string) bool { return name == "TypedDict" }):
		return e.Member(v, key).Value
	}
	return nil
}

// linkKey links the name of an enumeration's member, and the key of a TypedDict.
func linkKey(l *link.FileLinker, key facts.ExprID, v *link.Value) {
	if v.Is(link.Class) && l.Inherits(v, isEnum) || v.Is(link.Instance) && l.Inherits(v, func(_, name string) bool { return name == "TypedDict" }) {
		l.UseMember(v, key, graph.Reads, true)
	}
}

func linkStandardCall(l *link.FileLinker, c link.Call) {
	switch {
	case c.Callee.Is(link.External) && c.Callee.Text == "functools.partial":
		l.CallInPart(c.Site, c.Value(0, ""))
	case c.Callee.Is(link.External) && c.Callee.Text == raiseForm:
		linkRaised(l, c)
	case c.Callee == builtins["getattr"] && l.Source.Facts.Exprs[c.Arg(1, "")].Kind == facts.String:
		object := c.Value(0, "")
		if len(c.Args()) > 2 { // its default stands in for a missing name
			l.Edge(l.Member(object, c.Literal(1, "")).Decl, c.Arg(1, ""), graph.Reads, 0)
		} else if object.Is(link.Instance) || object.Is(link.Class) {
			l.UseMember(object, c.Arg(1, ""), graph.Reads, true)
		}
	case c.Callee == builtins["getattr"]:
		linkListedColumns(l, c, graph.Reads)
	case c.Callee == builtins["setattr"]:
		linkListedColumns(l, c, graph.Writes)
	case c.Callee.Is(link.Class) && l.Inherits(c.Callee, isRecord) && l.Initialiser(c.Callee) == nil:
		// Private fields of attrs lose their underscore in the constructor.
		fails := !l.Inherits(c.Callee, func(library, _ string) bool { return strings.HasPrefix(library, "attr") })
		l.UseKeywords(c, c.Callee, graph.Writes, fails)
	}
}

// linkListedColumns links the names that a loop over a literal gives to getattr or setattr of a row.
func linkListedColumns(l *link.FileLinker, c link.Call, kind graph.EdgeKind) {
	f := l.Source.Facts
	name := &f.Exprs[c.Arg(1, "")]
	if name.Kind != facts.Name {
		return
	}
	item, row := &f.Exprs[f.Defs[name.Def()].Value], c.Value(0, "")
	if item.Kind != facts.Element || !l.IsRow(row) {
		return
	}
	source, id := l.Written(l.Source, item.Operand())
	if list := &source.Facts.Exprs[id]; source == l.Source && (list.Kind == facts.List || list.Kind == facts.Tuple || list.Kind == facts.Set) {
		for _, part := range f.Parts(list) {
			if f.Exprs[part].Kind == facts.String {
				l.UseMember(row, facts.ExprID(part), kind, false)
			}
		}
	}
}

func linkRecord(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind == facts.Method && s.Name() == "__post_init__" || isPlainField(s.Source.Facts, s.Index) {
		if class := s.Parent(); l.Inherits(l.Declared(class), isRecord) {
			l.PartOf(class, s)
		}
	}
}
