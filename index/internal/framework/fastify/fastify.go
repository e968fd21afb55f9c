// Package fastify has the rules for fastify.
package fastify

import "github.com/faultline/faultline/index/internal/framework"

// Rules are those of fastify.
var Rules = framework.Rules{}
