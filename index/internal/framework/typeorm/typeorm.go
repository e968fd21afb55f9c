// Package typeorm knows TypeORM: the tables of its entities, what its repositories
// and query builders return, and the attributes that their options and strings name.
package typeorm

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules type the results of queries, and link the uses of entities and columns.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Callback: callback, Type: entityType, Member: member, Field: injectedRepository, Supplies: supplies, Queried: queried,
	IsModel: isEntity, LinkDecl: linkDecl, LinkCall: linkCall, LinkMember: linkMember, LinkFile: linkFile,
}}

// The first type argument of each is its entity. A builder's others are its aliases.
const (
	repository = "typeorm.Repository"
	builder    = "typeorm.SelectQueryBuilder"
)

var (
	findsOne  = lang.Words("findOne findOneBy findOneOrFail findOneByOrFail findOneById getOne getOneOrFail preload")
	findsMany = lang.Words("find findBy findByIds getMany findTrees findRoots findDescendants findAncestors")
	counts    = lang.Words("findAndCount findAndCountBy getManyAndCount")
	// These end a chain of a query builder's methods without giving entities.
	finishes = lang.Words("getCount getExists getRawOne getRawMany getRawAndEntities getQuery getSql getParameters getQueryAndParameters execute stream")

	getters  = lang.Words("getRepository getTreeRepository getMongoRepository")
	managers = lang.Words("EntityManager DataSource Connection")

	manager    = link.ForeignOf("typeorm.EntityManager")
	dataSource = link.ForeignOf("typeorm.DataSource")
)

func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "typeorm" || strings.HasPrefix(library, "typeorm/") {
		return name
	}
	return ""
}

func entityType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	name := nameOf(form)
	if name == "" || len(subscripts) == 0 {
		return nil, false
	}
	switch entity := e.AsType(subscripts[0]); name {
	case "EntityTarget", "ObjectType":
		return link.ClassOf(entity), true
	case "Repository", "TreeRepository", "MongoRepository":
		return link.ForeignOf(repository, entity), true
	case "SelectQueryBuilder", "QueryBuilder", "UpdateQueryBuilder", "DeleteQueryBuilder", "InsertQueryBuilder":
		return link.ForeignOf(builder, entity), true
	case "Relation":
		return entity, true
	case "FindOptionsWhere", "FindConditions", "FindOptionsOrder", "FindOptionsSelect", "FindOptionsRelations", "DeepPartial", "QueryDeepPartialEntity":
		return entity.With(link.Loose), true
	}
	return nil, false
}

var (
	recordMembers = lang.Words("hasId save remove softRemove recover reload constructor getRepository useDataSource target")
	otherMembers  = lang.Words("createQueryBuilder query getId manager metadata queryRunner extend")
)

func supplies(base *link.Value, name string) (supplies, known bool) {
	_, operates := operations[name]
	return operates || recordMembers[name] || otherMembers[name], nameOf(base) == "BaseEntity"
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	switch _, operates := operations[name]; {
	case name == "manager" && (nameOf(v) != "" && v.Is(link.Foreign) || source(e, v) != nil):
		return manager
	case (name == "entity" || name == "databaseEntity") && strings.HasSuffix(nameOf(v), "Event"):
		return v.Arg(0)
	case (name == "connection" || name == "dataSource") && nameOf(v) == "EntityManager":
		return dataSource
	case (operates || otherMembers[name]) && v.Is(link.Instance) && v.Symbol.Decl().Form == facts.Literal:
		return e.Member(extended(e, v.Symbol), name).Value
	}
	return nil
}

// extended returns the repository whose extend is given a literal, or nil.
func extended(e *link.Evaluator, literal graph.Symbol) *link.Value {
	f := e.Read(literal)
	for id := range facts.ExprID(len(f.Exprs)) {
		if x := &f.Exprs[id]; x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Member && f.Name(f.NameOf(id)) == "extend" {
			if given := &f.Exprs[f.Argument(id, 0, "")]; given.Kind == facts.Object && facts.DeclID(given.A) == literal.Index {
				return source(e, e.Eval(literal.Source, f.Exprs[x.B].Operand()))
			}
		}
	}
	return nil
}

// injectedRepository types a parameter of a constructor by Nest's InjectRepository, where its annotation does not.
func injectedRepository(e *link.Evaluator, field graph.Symbol) *link.Value {
	f := field.Source.Facts
	for _, param := range f.ParamsOf(f.Stmts[field.Decl().Stmt].Owner) {
		for _, id := range f.List(param.Decorators) {
			if param.Name != field.Decl().Name || f.Exprs[id].Kind != facts.Call {
				break
			}
			_, name := e.DecoratorHead(field.Source, facts.ExprID(id)).Origin()
			if name != "InjectRepository" {
				continue
			}
			class, annotated := e.Eval(field.Source, f.Argument(facts.ExprID(id), 0, "")), e.Annotation(field.Source, param.Type)
			if isEntity(e, class) && (annotated == nil || annotated.Is(link.Foreign) && annotated.Arg(0) == nil) {
				return link.ForeignOf(repository, e.AsType(class))
			}
		}
	}
	return nil
}

// source returns the repository or builder that v is, extends or, as an active record, stands in for.
func source(e *link.Evaluator, v *link.Value) *link.Value {
	if v.Is(link.Foreign) && (v.Text == repository || v.Text == builder) {
		return v
	}
	for _, base := range e.Lineage(v) {
		if base.Is(link.Foreign) && base.Text == repository {
			return base
		} else if nameOf(base) == "BaseEntity" {
			return link.ForeignOf(repository, &link.Value{Kind: link.Instance, Symbol: v.Symbol})
		}
	}
	return nil
}

// query is a call of a method of a repository, a builder, a manager or an active record.
type query struct {
	link.Call
	method string
	from   *link.Value // nil for a manager
	entity *link.Value
	// first is the position of the first argument after the entity, where that is one.
	first int
}

func queryOf(c link.Call) (query, bool) {
	receiver, method := c.Method()
	q := query{Call: c, method: method, from: source(c.Evaluator, receiver)}
	if q.from != nil {
		q.entity = q.from.Arg(0)
		return q, true
	}
	if !managers[nameOf(receiver)] {
		return q, false
	}
	switch given := c.Value(0, ""); {
	case given.Is(link.Class):
		q.entity, q.first = c.AsType(given), 1
	case isEntity(c.Evaluator, rowOf(c.Evaluator, given)):
		q.entity = rowOf(c.Evaluator, given)
	}
	return q, true
}

func (q query) arg(position int) facts.ExprID { return q.Arg(q.first+position, "") }

// like returns one entity or a list, as the first argument is.
func (q query) like() *link.Value {
	if given := q.Eval(q.Source, q.arg(0)); given.Is(link.Collection) || given.Is(link.Tuple) {
		return link.Wrap(link.Collection, q.entity)
	}
	return q.entity
}

func call(c link.Call) *link.Value {
	receiver, method := c.Method()
	name := nameOf(c.Callee)
	if receiver == nil && getters[method] || nameOf(receiver) != "" || receiver.Is(link.Method) {
		name = method
	}
	switch {
	case getters[name]:
		if class := c.Value(0, ""); class.Is(link.Class) || class.Is(link.Type) {
			return link.ForeignOf(repository, c.AsType(class))
		}
		return nil
	case name == "getCustomRepository":
		return c.AsType(c.Value(0, ""))
	case name == "withRepository":
		return c.Value(0, "")
	case name == "getManager", name == "createEntityManager":
		return manager
	case name == "getConnection":
		return dataSource
	case name == "createConnection", name == "initialize":
		return link.Wrap(link.Awaitable, dataSource)
	case name == "createQueryRunner":
		return link.ForeignOf("typeorm.QueryRunner")
	}
	if q, ok := queryOf(c); ok {
		return q.result()
	}
	return nil
}

func (q query) result() *link.Value {
	switch many := link.Wrap(link.Collection, q.entity); {
	case findsOne[q.method]:
		return link.Wrap(link.Awaitable, q.entity)
	case findsMany[q.method]:
		return link.Wrap(link.Awaitable, many)
	case counts[q.method]:
		return link.Wrap(link.Awaitable, link.TupleOf(many, nil))
	case q.method == "createQueryBuilder":
		return withAlias(link.ForeignOf(builder, q.entity), textOf(q.Evaluator, q.Source, q.arg(0)), q.entity)
	case q.from != nil && q.from.Text == builder:
		return q.built()
	case q.method == "getRepository":
		return q.from
	case q.method == "extend":
		return link.UnionOf(q.Value(0, ""), q.from)
	case q.method == "create", q.method == "merge":
		return q.like()
	case q.method == "save", q.method == "remove", q.method == "softRemove", q.method == "recover":
		return link.Wrap(link.Awaitable, q.like())
	case q.method == "transaction":
		return link.Wrap(link.Awaitable, link.Awaited(q.Result(q.Value(len(q.Args())-1, ""))))
	}
	return nil
}

func callback(c link.Call, argument, parameter int) *link.Value {
	switch receiver, method := c.Method(); {
	case parameter != 0:
		return nil
	case method == "transaction" && managers[nameOf(receiver)]:
		return manager
	}
	return inverseSide(c, argument)
}

// textOf returns the string that an expression is or names, or "".
func textOf(e *link.Evaluator, source *graph.Source, id facts.ExprID) string {
	source, id = e.Written(source, id)
	if source.Facts.Exprs[id].Kind != facts.String {
		return ""
	}
	return source.Facts.Literal(id)
}
