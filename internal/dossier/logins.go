package dossier

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var (
	loginWords  = regexp.MustCompile(`(?i)log_?-?in|sign_?-?in|token|session|authenticate`)
	signUpWords = regexp.MustCompile(`(?i)auth|regist|sign_?-?up|user|account`)
)

func isPassword(name string) bool { return strings.Contains(word(name), "password") }

func isToken(name string) bool {
	return slices.Contains([]string{"token", "accesstoken", "authtoken", "jwt", "access", "apikey", "key", "sessiontoken", "idtoken"}, word(name))
}

func isSecured(contract *endpoint.Contract) bool {
	return slices.ContainsFunc(contract.Security, func(s endpoint.Security) bool { return !s.Optional && s.Scheme != "Basic" })
}

func isBasic(s endpoint.Security) bool { return s.Scheme == "Basic" }

// posts returns the routes beside one that may create something, nearest by their paths first.
func (c *Compiler) posts(beside graph.Route) (routes []graph.Route) {
	for _, route := range c.graph.Routes() {
		if (route.Method == "POST" || route.Method == "ANY") && keyOf(route) != keyOf(beside) && c.sameLanguage(route, beside) {
			routes = append(routes, route)
		}
	}
	shared := func(route graph.Route) (n int) {
		for a, b := strings.Split(route.Path, "/"), strings.Split(beside.Path, "/"); n < min(len(a), len(b)) && a[n] == b[n]; {
			n++
		}
		return n
	}
	slices.SortStableFunc(routes, func(a, b graph.Route) int { return cmp.Compare(shared(b), shared(a)) })
	return routes
}

func (c *Compiler) sameLanguage(a, b graph.Route) bool {
	first, second := c.graph.Symbol(a.Handler), c.graph.Symbol(b.Handler)
	return first.Exists() && second.Exists() && (a.Framework == b.Framework || first.Source.Language == second.Source.Language)
}

// issuer finds the route that a security scheme names, or else one that trades a password for a token.
func (c *Compiler) issuer(route graph.Route, security endpoint.Security) (best supply, found bool) {
	if security.Scheme == "Basic" {
		return best, false
	}
	asker := "it"
	if reader := c.graph.Symbol(security.Reader); reader.Exists() {
		asker = reader.QualifiedName()
	}
	asks := fmt.Sprintf("%s asks for the %s %s", asker, security.Name, security.In)
	bestRank := 0
	for _, candidate := range c.posts(route) {
		named := security.TokenURL != "" && strings.HasSuffix(strings.TrimSuffix(candidate.Path, "/"), "/"+strings.Trim(security.TokenURL, "./"))
		words := candidate.Path + " " + c.graph.Symbol(candidate.Handler).Name()
		if !named && !loginWords.MatchString(words) && !signUpWords.MatchString(words) {
			continue
		}
		contract := c.contract(candidate)
		s := supply{route: candidate, provides: "token", from: findField(contract.Response, isToken)}
		takesPassword := findField(contract.Body, isPassword) != nil || slices.ContainsFunc(contract.Security, isBasic)
		rank := 0
		switch logsIn := loginWords.MatchString(words); {
		case named:
			rank, s.reason = 5, asks+", and its security scheme names this route"
		case isSecured(contract), security.In == endpoint.InCookie && s.from != nil && findField(contract.Body, isPassword) == nil:
		case s.from != nil && takesPassword && logsIn:
			rank, s.reason = 4, asks+", and this route returns a token for a password"
		case s.from != nil && logsIn && findField(contract.Body, func(name string) bool { return strings.Contains(word(name), "token") }) == nil:
			rank, s.reason = 3, asks+", and this route returns a token"
		case s.from != nil && takesPassword:
			rank, s.reason = 2, asks+", and this route returns a token for a password"
		case takesPassword && logsIn && !strings.Contains(word(words), "reset"):
			rank, s.reason = 1, asks+", and this route takes a password; what it returns is not known"
		}
		if s.from != nil {
			s.provides = s.from[len(s.from)-1]
		} else if security.In == endpoint.InCookie {
			s.provides = security.Name
		}
		if rank > bestRank {
			best, bestRank = s, rank
		}
	}
	return best, bestRank > 0
}

// registrar finds the open route that creates the account whose password a route checks.
func (c *Compiler) registrar(route graph.Route) (supply, bool) {
	contract := c.contract(route)
	inHeader := slices.ContainsFunc(contract.Security, isBasic) && findField(contract.Response, isToken) != nil && loginWords.MatchString(route.Path)
	if findField(contract.Body, isPassword) == nil && !inHeader || isSecured(contract) {
		return supply{}, false
	}
	for _, access := range Accesses(c.graph, route.Handler) {
		creators := c.creatorsOf(access.Table)
		if access.Writes || slices.ContainsFunc(creators, func(other graph.Route) bool { return keyOf(other) == keyOf(route) }) {
			continue
		}
		candidates := c.posts(route)
		slices.SortStableFunc(candidates, func(a, b graph.Route) int {
			return len(signUpWords.FindAllString(b.Path, -1)) - len(signUpWords.FindAllString(a.Path, -1))
		})
		for _, candidate := range candidates {
			creates := slices.ContainsFunc(creators, func(other graph.Route) bool { return keyOf(other) == keyOf(candidate) })
			if creates && !isSecured(c.contract(candidate)) && findField(c.contract(candidate).Body, isPassword) != nil {
				reason := fmt.Sprintf("%s checks a password against %s, and this route creates its rows", route, access.Table)
				return supply{route: candidate, provides: "account", reason: reason}, true
			}
		}
	}
	if !inHeader && c.graph.Symbol(route.Handler).Index != facts.Module {
		return supply{}, false
	}
	return c.libraryRegistrar(route)
}

// libraryRegistrar is for a login that a library supplies or guards, and whose table therefore no code names.
func (c *Compiler) libraryRegistrar(login graph.Route) (supply, bool) {
	for _, candidate := range c.posts(login) {
		words := candidate.Path + " " + c.graph.Symbol(candidate.Handler).QualifiedName()
		if !signUpWords.MatchString(words) || loginWords.MatchString(words) || isPassword(words) {
			continue
		}
		if contract := c.contract(candidate); !isSecured(contract) && findField(contract.Body, isPassword) != nil {
			return supply{route: candidate, provides: "account", reason: login.String() + " checks a password, and this open route sets one"}, true
		}
	}
	return supply{}, false
}

var ownAccount = regexp.MustCompile(`(?i)/(me|self|whoami|current[-_]?(user)?)/?$`)

// currentUser finds the route that tells callers their own id, where a value is that of an account.
func (c *Compiler) currentUser(route graph.Route, r referent, name string) (supply, bool) {
	for _, candidate := range c.graph.Routes() {
		if candidate.Method != "GET" || !ownAccount.MatchString(candidate.Path) || !c.sameLanguage(candidate, route) || !r.byID {
			continue
		}
		contract := c.contract(candidate)
		id := findField(contract.Response, isID)
		reads := func(a Access) bool { return a.Table == r.table }
		if id != nil && isSecured(contract) && (sameThing(r.thing, "user") || slices.ContainsFunc(Accesses(c.graph, Code(candidate)...), reads)) {
			return supply{candidate, name, name + " is that of an account, and this route returns the caller's own", id}, true
		}
	}
	return supply{}, false
}
