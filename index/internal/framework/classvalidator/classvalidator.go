// Package classvalidator has the rules for classvalidator.
package classvalidator

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of classvalidator.
var Rules = framework.Rules{}
