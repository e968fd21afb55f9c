// Package drizzle has the rules for drizzle.
package drizzle

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of drizzle.
var Rules = framework.Rules{}
