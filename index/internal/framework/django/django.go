// Package django has the rules for django.
package django

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of django.
var Rules = framework.Rules{}
