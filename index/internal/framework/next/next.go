// Package next has the rules for next.
package next

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of next.
var Rules = framework.Rules{}
