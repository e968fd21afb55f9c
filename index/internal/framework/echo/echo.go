// Package echo has the rules for echo.
package echo

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of echo.
var Rules = framework.Rules{}
