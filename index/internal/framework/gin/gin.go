// Package gin has the rules for gin.
package gin

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of gin.
var Rules = framework.Rules{}
