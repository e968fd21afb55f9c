// Package prisma has the rules for prisma.
package prisma

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of prisma.
var Rules = framework.Rules{}
