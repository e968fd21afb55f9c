package gorm

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// initialisms makes each of those that GORM knows one word.
var initialisms = func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(`API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON LHS QPS RAM RHS RPC SLA SMTP SSH TLS
		TTL UID UI UUID URI URL UTF8 VM XML XSRF XSS`) {
		pairs = append(pairs, word, word[:1]+strings.ToLower(word[1:]))
	}
	return strings.NewReplacer(pairs...)
}()

// snake returns the name that GORM gives a field or a struct in the database.
func snake(name string) string {
	name = initialisms.Replace(name)
	between := func(i int, low, high byte) bool { return i < len(name) && low <= name[i] && name[i] <= high }
	var b strings.Builder
	for i := range len(name) {
		if i > 0 && between(i, 'A', 'Z') {
			last := i == len(name)-1
			inCapitals := between(i-1, 'A', 'Z') && (last || between(i+1, 'A', 'Z') || between(i+1, '0', '9'))
			if !inCapitals && (last || name[i-1] != '_' && name[i+1] != '_') {
				b.WriteByte('_')
			}
		}
		b.WriteByte(name[i])
	}
	return strings.ToLower(b.String())
}

var (
	unchanging = lang.Words("equipment fish information jeans lice mice money oxen police rice series sheep species")
	irregular  = map[string]string{"axis": "axes", "louse": "lice", "mouse": "mice", "ox": "oxen", "testis": "testes"}
	// endings has a plural after each singular. The first that fits counts.
	endings = strings.Fields(`person people  man men  child children  quiz quizzes  matrix matrices  matrex matrices  vertex vertices
		vertix vertices  index indices  indix indices  x xes  ch ches  ss sses  sh shes  quy quies  ay ays  ey eys  iy iys  oy oys  uy uys
		yy yys  y ies  ffe ffes  fe ves  lf lves  rf rves  sis ses  ta ta  ia ia  tum ta  ium ia  buffalo buffaloes  tomato tomatoes
		bus buses  alias aliases  status statuses  octopi octopi  viri viri  octopus octopi  virus viri  s s`)
)

// plural follows GORM's English, right or wrong.
func plural(word string) string {
	if irregular[word] != "" {
		return irregular[word]
	}
	if last := word[len(word)-1]; unchanging[word] || last < 'a' || last > 'z' {
		return word
	}
	for i := 0; i < len(endings); i += 2 {
		if stem, ok := strings.CutSuffix(word, endings[i]); ok {
			return stem + endings[i+1]
		}
	}
	return word + "s"
}

// tableOf returns the name of a model's table, or "" if it cannot be known.
func tableOf(e *link.Evaluator, model *link.Value) string {
	if method := e.Member(model, "TableName").Decl; method.Exists() {
		if returns := e.Read(method).List(method.Decl().Returns); len(returns) == 1 {
			return unqualified(e.WrittenText(method.Source, facts.ExprID(returns[0])))
		}
		return ""
	}
	naming := configuredNaming(e)
	if naming.unknown || model.Symbol.Name() == "" {
		return ""
	} else if naming.singular {
		return unqualified(naming.prefix + snake(model.Symbol.Name()))
	}
	return unqualified(naming.prefix + plural(snake(model.Symbol.Name())))
}

// unqualified returns the name of a table without its schema and quotes.
func unqualified(table string) string {
	return strings.Trim(table[strings.LastIndexByte(table, '.')+1:], "\\\"`")
}

// naming is how the workspace has told GORM to name tables.
type naming struct {
	prefix            string
	singular, unknown bool
}

func configuredNaming(e *link.Evaluator) (n naming) {
	for _, tagged := range e.Tagged(golang.NamingTag) {
		s := tagged.Symbol
		if s.Source.Kind != graph.Code {
			continue
		}
		f := e.Read(s)
		for id, end := f.ExprsUnder(s.Decl().Stmt); id < end; id++ {
			if x := &f.Exprs[id]; x.Kind == facts.Keyword {
				n.set(e, s.Source, f.Name(f.NameOf(id)), x.Operand())
			} else if x.Kind == facts.Call && f.Name(f.NameOf(id)) == "SingularTable" {
				n.set(e, s.Source, "SingularTable", f.Argument(id, 0, ""))
			}
		}
	}
	return n
}

func (n *naming) set(e *link.Evaluator, source *graph.Source, option string, value facts.ExprID) {
	switch option {
	case "SingularTable":
		text := e.WrittenText(source, value)
		n.singular, n.unknown = text == "true", n.unknown || text == ""
	case "TablePrefix":
		source, value = e.Written(source, value)
		n.prefix, n.unknown = source.Facts.Literal(value), n.unknown || source.Facts.Exprs[value].Kind != facts.String
	case "NameReplacer", "NoLowerCase":
		n.unknown = true
	}
}
