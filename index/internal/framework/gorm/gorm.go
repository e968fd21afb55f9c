// Package gorm has the rules for gorm.
package gorm

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of gorm.
var Rules = framework.Rules{}
