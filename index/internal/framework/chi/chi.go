// Package chi has the rules for chi.
package chi

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of chi.
var Rules = framework.Rules{}
