package gorm

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// model is a struct as GORM reads it.
type model struct {
	value        *link.Value
	table        string // empty if it is not known
	columns      []column
	associations []association
}

type column struct {
	name, field string
	decl        graph.Symbol
	primary     bool
}

type association struct {
	decl     graph.Symbol
	target   *link.Value
	many     bool
	settings settings
}

func (a association) isByConvention() bool {
	return !slices.ContainsFunc([]string{"foreignkey", "references", "many2many", "polymorphic"}, a.settings.has)
}

// settings are those of a field's tag, by their names in lower case and without underscores.
type settings map[string]string

func settingsOf(field graph.Symbol) settings {
	if structtags.Site(field) == 0 {
		return nil
	}
	all := settings{}
	for setting := range strings.SplitSeq(structtags.Get(field, "sql")+";"+structtags.Get(field, "gorm"), ";") {
		if name, value, _ := strings.Cut(setting, ":"); name != "" {
			all[strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "")] = strings.TrimSpace(value)
		}
	}
	return all
}

func (s settings) has(name string) bool {
	_, has := s[name]
	return has
}

// structOf returns the struct of the workspace that a value is or lists, or nil.
func structOf(e *link.Evaluator, v *link.Value) *link.Value {
	if list := e.Container(v); list.Is(link.Collection) {
		v = list.Of
	}
	if !v.Is(link.Instance) || len(e.Fields(v)) == 0 {
		return nil
	}
	return v
}

func readModel(e *link.Evaluator, v *link.Value) *model {
	m := &model{value: v, table: tableOf(e, v)}
	m.addFields(e, v, "", nil)
	if !slices.ContainsFunc(m.columns, func(c column) bool { return c.primary }) {
		if id := m.column("ID"); id != nil {
			id.primary = true
		}
	}
	return m
}

// addFields adds the embedded ones last, since the others hide them.
func (m *model) addFields(e *link.Evaluator, v *link.Value, prefix string, around []graph.Symbol) {
	if slices.Contains(around, v.Symbol) {
		return
	}
	var embedded []func()
	for _, field := range structtags.Fields(e, v) {
		s, t := settingsOf(field), e.Member(v, field.Name()).Value
		if !token.IsExported(field.Name()) || s.has("-") && s["-"] != "migration" {
			continue
		}
		inner := prefix + s["embeddedprefix"]
		switch target, embeds := structOf(e, t), s.has("embedded") || structtags.IsEmbedded(field); {
		case embeds && nameOf(t) == "Model":
			embedded = append(embedded, func() {
				for _, stamp := range stamps {
					m.add(column{name: inner + snake(stamp), field: stamp, decl: field})
				}
			})
		case target == nil || isScanned(e, t, s):
			if !embeds || t.Is(link.Instance) {
				m.add(column{prefix + cmp.Or(s["column"], snake(field.Name())), field.Name(), field, s.has("primarykey")})
			}
		case embeds:
			embedded = append(embedded, func() { m.addFields(e, target, inner, append(slices.Clip(around), v.Symbol)) })
		default:
			m.associations = append(m.associations, association{field, target, target != t, s})
		}
	}
	for _, add := range embedded {
		add()
	}
}

// isScanned reports whether a struct or a list of them is kept in one column.
func isScanned(e *link.Evaluator, t *link.Value, s settings) bool {
	return !s.has("embedded") && (s.has("serializer") || s.has("type") || e.Member(t, "Scan").Value.Is(link.Function) || e.Member(t, "Value").Value.Is(link.Function))
}

func (m *model) add(c column) {
	if !slices.ContainsFunc(m.columns, func(old column) bool { return old.name == c.name }) {
		m.columns = append(m.columns, c)
	}
}

// column finds one by its own name or by that of its field.
func (m *model) column(name string) *column {
	if i := slices.IndexFunc(m.columns, func(c column) bool { return c.field == name || strings.EqualFold(c.name, name) }); i >= 0 {
		return &m.columns[i]
	}
	return nil
}

// foreignKey returns the column that ties a model to the target of one of its
// associations, and whichever of the two has it. The column is nil if neither does.
func (m *model) foreignKey(a association, target *model) (key *column, holder *model) {
	if a.settings.has("many2many") || a.settings.has("polymorphic") {
		return nil, nil
	}
	written := a.settings["foreignkey"]
	if key := m.column(cmp.Or(written, a.decl.Name()+"ID")); key != nil && !a.many && !key.primary {
		return key, m
	}
	if key := target.column(cmp.Or(written, m.value.Symbol.Name()+"ID")); key != nil && key.field != "ID" {
		return key, target
	}
	return nil, nil
}
