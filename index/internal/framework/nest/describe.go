package nest

import (
	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/internal/endpoint"
)

func describeRoute(*describe.Reader, *endpoint.Contract) {}
