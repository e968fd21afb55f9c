// Package nest has the rules for nest.
package nest

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of nest.
var Rules = framework.Rules{}
