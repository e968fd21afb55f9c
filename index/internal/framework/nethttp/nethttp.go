// Package nethttp has the rules for nethttp.
package nethttp

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of nethttp.
var Rules = framework.Rules{}
