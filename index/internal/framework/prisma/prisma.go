// Package prisma follows a schema's models and fields through its client: the
// keys of queries at every depth, the rows that they give, and the generated types.
package prisma

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	schema "github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// Rules type the client and its results, and link the uses of columns.
var Rules = framework.Rules{Link: link.Library{
	Call: call, Member: member, Callback: callback, Type: generatedType, Queried: (*link.Evaluator).DeclaredIn, LinkFile: linkFile,
	IsModel: func(_ *link.Evaluator, v *link.Value) bool { return isModel(v) },
}}

// The classes of the values that a client gives. The first argument of a client is
// its schema's module, and that of a delegate a row of its model.
const (
	client    = schema.ClientForm
	delegate  = schema.Client + ".Delegate"
	validator = schema.NamespaceForm + ".validator"
)

// aggregates are the keys under which a query or a result has fields of its own model.
var aggregates = lang.Words("_count _sum _avg _min _max")

func is(v *link.Value, kind link.Kind, name string) bool { return v.Is(kind) && v.Text == name }

// isModel reports whether v is a model, a composite type or a row of one.
func isModel(v *link.Value) bool {
	return (v.Is(link.Instance) || v.Is(link.Class)) && v.Symbol.Source.Language == schema.Name && v.Symbol.Decl().Form != facts.Enum
}

// rowOf returns an instance of a model, which need not have all its fields.
func rowOf(model *link.Value) *link.Value {
	if !isModel(model) {
		return nil
	}
	return &link.Value{Kind: link.Instance, Traits: link.Loose, Symbol: model.Symbol}
}

// schemaOf returns the module of the schema whose client v is or extends, or nil.
func schemaOf(e *link.Evaluator, v *link.Value) *link.Value {
	if is(v, link.Foreign, client) {
		return v.Arg(0)
	}
	if v.Is(link.Instance) {
		for _, base := range e.Lineage(v) {
			if is(base, link.Foreign, client) {
				return base.Arg(0)
			}
		}
	}
	return nil
}

func member(e *link.Evaluator, v *link.Value, name string) *link.Value {
	switch {
	case is(v, link.External, schema.NamespaceForm) && v.Args != nil:
		return namespaceMember(e, v.Arg(0), name)
	case isModel(v) && aggregates[name]:
		return v
	case v.Is(link.Foreign) && v.Text == delegate && name == "fields":
		return v.Arg(0)
	}
	if in, ok := inputOf(v); ok {
		return in.under(e, name).value()
	}
	if module := schemaOf(e, v); module != nil {
		if row := rowOf(e.Member(module, schema.Delegate(name)).Value); row != nil {
			return link.ForeignOf(delegate, row)
		}
	}
	return nil
}

func call(c link.Call) *link.Value {
	switch receiver, method := c.Method(); {
	case c.Callee.Is(link.External) && strings.HasPrefix(c.Callee.Text, schema.Client):
		return callExport(c)
	case is(c.Callee, link.Foreign, validator):
		return c.Value(0, "")
	case is(receiver, link.Foreign, delegate):
		return operations[method].gives.of(receiver.Arg(0))
	case receiver.Is(link.Awaitable) && isModel(receiver.Of):
		if related := c.Member(receiver.Of, method); related.Decl.Exists() {
			return link.Wrap(link.Awaitable, related.Value)
		}
	case method == "$extends" && schemaOf(c.Evaluator, receiver) != nil:
		return link.ForeignOf(client, schemaOf(c.Evaluator, receiver))
	case method == "$transaction" && schemaOf(c.Evaluator, receiver) != nil:
		return link.Wrap(link.Awaitable, committed(c, c.Value(0, "")))
	}
	return nil
}

func callExport(c link.Call) *link.Value {
	switch name := c.Callee.Text; {
	case c.Source.Language == schema.Name:
		return link.New(link.Value{Kind: link.External, Text: name, Args: []*link.Value{c.Value(0, "")}})
	case name == client:
		return link.ForeignOf(client, c.Callee.Arg(0))
	case name == validator:
		return link.ForeignOf(validator, c.TypeArg(0))
	}
	return nil
}

// committed returns what a transaction gives, which is a callback or a list of queries.
func committed(c link.Call, work *link.Value) *link.Value {
	switch {
	case work.Is(link.Tuple):
		results := make([]*link.Value, len(work.Args))
		for i, query := range work.Args {
			results[i] = link.Awaited(query)
		}
		return link.TupleOf(results...)
	case work.Is(link.Collection):
		return link.Wrap(link.Collection, link.Awaited(work.Of))
	}
	return link.Awaited(c.Result(work))
}

func callback(c link.Call, argument, parameter int) *link.Value {
	if receiver, method := c.Method(); method == "$transaction" && argument == 0 && parameter == 0 {
		if module := schemaOf(c.Evaluator, receiver); module != nil {
			return link.ForeignOf(client, module)
		}
	}
	return nil
}
