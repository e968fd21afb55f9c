// Package zod has the rules for zod.
package zod

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of zod.
var Rules = framework.Rules{}
