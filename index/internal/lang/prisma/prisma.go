// Package prisma reads Prisma's schemas, as declarations that TypeScript can use.
//
// A schema stands in for the client that is generated from it: its files are
// modules that export the models, the enums and the client's own names.
package prisma

import (
	"path"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// Name is the language of a schema's files.
const Name = "prisma"

// Client is the package that a client is imported from by default.
const Client = "@prisma/client"

// The forms that give a schema its exports. Each is called with the schema's module.
const (
	ClientForm    = Client + ".PrismaClient"
	NamespaceForm = Client + ".Prisma"
)

// Languages returns the language of schemas, which shares the rules of the code that uses them.
func Languages(rules *link.Language) []lang.Language {
	return []lang.Language{{Name: Name, Rules: rules, Extract: extract, Classify: func(p string) (graph.SourceKind, bool) {
		return graph.Code, path.Ext(p) == ".prisma"
	}}}
}

// Delegate returns the name under which a schema exports a model for the property of a client.
func Delegate(property string) string { return "client " + property }
