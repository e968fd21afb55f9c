// Package typeorm knows what TypeORM's repositories and query builders return.
package typeorm

import (
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

// Rules type the results of queries.
var Rules = framework.Rules{Link: link.Library{Call: call, Type: entityType}}

const (
	repository = "typeorm.Repository"
	builder    = "typeorm.SelectQueryBuilder"
)

var (
	findsOne  = lang.Words("findOne findOneBy findOneOrFail findOneByOrFail getOne getOneOrFail preload")
	findsMany = lang.Words("find findBy findByIds getMany")
	counts    = lang.Words("findAndCount findAndCountBy getManyAndCount")
	// These end a chain of a query builder's methods without giving entities.
	finishes = lang.Words("getCount getExists getRawOne getRawMany getRawAndEntities getQuery getSql execute stream")
)

func nameOf(v *link.Value) string {
	if library, name := v.Origin(); library == "typeorm" {
		return name
	}
	return ""
}

func entityType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	if len(subscripts) == 0 {
		return nil, false
	}
	switch entity := e.AsType(subscripts[0]); nameOf(form) {
	case "EntityTarget", "ObjectType":
		return link.ClassOf(entity), true
	case "TreeRepository", "MongoRepository":
		return link.ForeignOf(repository, entity), true
	case "Relation":
		return entity, true
	}
	return nil, false
}

// source returns the repository or builder that v is or extends.
func source(e *link.Evaluator, v *link.Value) *link.Value {
	for _, candidate := range append([]*link.Value{v}, e.Lineage(v)...) {
		if candidate.Is(link.Foreign) && (candidate.Text == repository || candidate.Text == builder) {
			return candidate
		}
	}
	return nil
}

func call(c link.Call) *link.Value {
	receiver, method := c.Method()
	if method == "getRepository" && (receiver == nil || nameOf(receiver) != "" || receiver.Is(link.Method)) || nameOf(c.Callee) == "getRepository" {
		if class := c.Value(0, ""); class.Is(link.Class) {
			return link.ForeignOf(repository, c.AsType(class))
		}
		return nil
	}
	var entity *link.Value
	from := source(c.Evaluator, receiver)
	if from != nil {
		entity = from.Arg(0)
	} else if name := nameOf(receiver); name != "EntityManager" && name != "DataSource" {
		return nil
	} else if class := c.Value(0, ""); class.Is(link.Class) {
		entity = c.AsType(class)
	}
	switch many := link.Wrap(link.Collection, entity); {
	case findsOne[method]:
		return link.Wrap(link.Awaitable, entity)
	case findsMany[method]:
		return link.Wrap(link.Awaitable, many)
	case counts[method]:
		return link.Wrap(link.Awaitable, link.TupleOf(many, nil))
	case method == "createQueryBuilder", from != nil && from.Text == builder && !finishes[method]:
		return link.ForeignOf(builder, entity)
	case method == "create", method == "merge":
		return entity
	case method == "save" && from != nil:
		if given := c.Value(0, ""); given.Is(link.Collection) || given.Is(link.Tuple) {
			entity = many
		}
		return link.Wrap(link.Awaitable, entity)
	}
	return nil
}
