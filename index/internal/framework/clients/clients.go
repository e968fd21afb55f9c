// Package clients knows the clients with which tests request routes.
package clients

import (
	"regexp"
	"strings"

	"github.com/faultline/faultline/index/internal/exercise"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// client is one that no call is seen to make.
type client struct{}

func (client) Member(string) replay.Value { return nil }

func request(method, url string) *exercise.Request {
	return &exercise.Request{Method: strings.ToUpper(method), URL: url}
}

// doubtful returns a request for a call on something unknown, unless its argument is no address.
func doubtful(method, url string) *exercise.Request {
	if !strings.HasPrefix(url, "/") && !strings.HasPrefix(url, "{") {
		return nil
	}
	return &exercise.Request{Method: strings.ToUpper(method), URL: url, Doubtful: true}
}

var elsewhere = regexp.MustCompile(`^[a-z]+://([^/:]*)`)

// overNetwork is request for a client that can reach any host. Only the local one is the workspace's.
func overNetwork(method, url string) *exercise.Request {
	if host := elsewhere.FindStringSubmatch(url); host != nil && host[1] != "localhost" && host[1] != "127.0.0.1" {
		return nil
	}
	return request(method, url)
}

// mayBeAddress passes over the commonest calls of a method called get: those with a plain key.
func mayBeAddress(f *facts.File, call facts.ExprID) bool {
	parts := f.Parts(&f.Exprs[call])
	if len(parts) == 0 {
		return false
	}
	receiver := strings.ToLower(f.Name(f.NameOf(f.Exprs[f.Exprs[call].B].Operand())))
	switch first := &f.Exprs[parts[0]]; first.Kind {
	case facts.String:
		return strings.Contains(f.Literal(facts.ExprID(parts[0])), "/") || strings.Contains(receiver, "client")
	case facts.Keyword:
		return f.Argument(call, -1, "url") != 0 || f.Argument(call, -1, "path") != 0
	}
	return true
}

func isMethodCall(f *facts.File, call facts.ExprID) bool {
	return f.Exprs[f.Exprs[call].B].Kind == facts.Member
}

func nameOf(c *replay.Call) string {
	source, site := c.Site()
	return source.Facts.Name(source.Facts.NameOf(site))
}
