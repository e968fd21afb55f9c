// Package structtags has the rules for structtags.
package structtags

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of structtags.
var Rules = framework.Rules{}
