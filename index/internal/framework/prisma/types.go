package prisma

import (
	"regexp"

	schema "github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/link"
)

// generatedName matches the names in the Prisma namespace that begin with that of a model.
// Each group after the first is one of generatedShapes.
var generatedName = regexp.MustCompile(`^(.+?)(?:` +
	`(GetPayload|Model)|(Delegate)|(ScalarFieldEnum)|` +
	`((?:Scalar)?Where(?:Unique|WithAggregates)?Input|(?:List|Nullable)?(?:Scalar)?RelationFilter)|` +
	`(Select(?:Scalar)?|Include|Omit)|` +
	`(OrderBy\w*Input)|` +
	`((?:Unchecked)?(?:CreateNested(?:One|Many)|Update(?:One|Many)(?:Required)?)Without\w+NestedInput|(?:Unchecked)?CreateNested\w+Input)|` +
	`(CreateOrConnectWithout\w+Input|(?:Find\w+|Update\w*|Upsert|Delete\w*|Count|Aggregate|GroupBy|Default)?Args)|` +
	`(Create\w*Args|CreateMany\w+InputEnvelope)|` +
	`((?:Unchecked)?Create(?:Many\w*|Without\w+)?Input)|` +
	`((?:Unchecked)?Update(?:Many(?:Mutation)?|Without\w+)?Input))$`)

// These three are not inputs.
const (
	payload   shape = "payload"
	delegated shape = "delegate"
	fieldEnum shape = "field enum"
)

var generatedShapes = []shape{payload, delegated, fieldEnum, filter, selection, order, nested, query, creation, newRow, changes}

// splitGenerated returns the model that a generated name begins with, and what it is.
func splitGenerated(name string) (model string, is shape) {
	groups := generatedName.FindStringSubmatch(name)
	for i := 2; i < len(groups); i++ {
		if groups[i] != "" {
			return groups[1], generatedShapes[i-2]
		}
	}
	return "", ""
}

func namespaceMember(e *link.Evaluator, module *link.Value, name string) *link.Value {
	if name == "TransactionClient" {
		return link.Wrap(link.Type, link.ForeignOf(client, module))
	}
	model, is := splitGenerated(name)
	if model == "" {
		return nil
	}
	switch row := rowOf(e.Member(module, model).Value); {
	case row == nil:
		return nil
	case is == payload:
		return link.Wrap(link.Type, row)
	case is == delegated:
		return link.Wrap(link.Type, link.ForeignOf(delegate, row))
	case is == fieldEnum:
		return row
	default:
		return link.Wrap(link.Type, input{shape: is, of: row}.value())
	}
}

// nestService is the client that a module for NestJS provides.
const nestService = "nestjs-prisma.PrismaService"

func generatedType(e *link.Evaluator, form *link.Value, _ []*link.Value) (*link.Value, bool) {
	switch form.Text {
	case client:
		return link.ForeignOf(client, form.Arg(0)), true
	case nestService:
		return link.ForeignOf(client, schema.Find(e.Layout(), ".", schema.Client)), true
	}
	return nil, false
}
