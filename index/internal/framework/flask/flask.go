// Package flask has the rules for flask.
package flask

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of flask.
var Rules = framework.Rules{}
