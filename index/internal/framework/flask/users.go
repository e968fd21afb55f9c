package flask

import (
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// loggedInUser types the current_user of Flask-Login.
func loggedInUser(e *link.Evaluator, receiver *link.Value, name string) *link.Value {
	if name == "current_user" && receiver.Is(link.External) && receiver.Text == "flask_login" {
		return userFrom(e, python.UserLoaderTag)
	}
	return nil
}

// authenticatedUser types the current_user() of Flask-HTTPAuth.
func authenticatedUser(c link.Call) *link.Value {
	receiver, name := c.Method()
	if name != "current_user" || !isAuthenticator(receiver) {
		return nil
	}
	switch _, class := receiver.Origin(); class {
	case "HTTPBasicAuth":
		return userFrom(c.Evaluator, python.PasswordVerifierTag)
	case "HTTPTokenAuth":
		return userFrom(c.Evaluator, python.TokenVerifierTag)
	case "MultiAuth":
		return link.UnionOf(userFrom(c.Evaluator, python.PasswordVerifierTag), userFrom(c.Evaluator, python.TokenVerifierTag))
	}
	return nil
}

// userFrom returns what a callback gives when it finds a user.
func userFrom(e *link.Evaluator, tag string) *link.Value {
	callback := onlyTagged(e, tag)
	if !callback.Exists() {
		return nil
	}
	return e.Result(e.Declared(callback)).Map(func(user *link.Value) *link.Value { return user })
}

// onlyTagged returns none where there are several, as each may be of another application.
func onlyTagged(e *link.Evaluator, tag string) graph.Symbol {
	if tagged := e.Tagged(tag); len(tagged) == 1 {
		return tagged[0].Symbol
	}
	return graph.Symbol{}
}
