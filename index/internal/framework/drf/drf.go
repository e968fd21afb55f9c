// Package drf has the rules for drf.
package drf

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of drf.
var Rules = framework.Rules{}
