// Package hono has the rules for hono.
package hono

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of hono.
var Rules = framework.Rules{}
