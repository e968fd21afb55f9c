// Package djangoorm has the rules for djangoorm.
package djangoorm

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of djangoorm.
var Rules = framework.Rules{}
