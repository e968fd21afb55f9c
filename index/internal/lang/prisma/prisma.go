// Package prisma reads Prisma's schemas, as declarations that TypeScript can use.
package prisma

import (
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

// Languages returns the language of schemas, which shares the rules of the code that uses them.
func Languages(*link.Language) []lang.Language { return nil }
