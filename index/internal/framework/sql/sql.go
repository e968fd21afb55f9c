// Package sql has the rules for sql.
package sql

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of sql.
var Rules = framework.Rules{}
