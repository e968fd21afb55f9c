package slice

import "github.com/faultline/faultline/internal/facts"

// The statements of a callback cut the one that it is written in into fragments:
// a head, which governs them, and what resumes after each callback.

// head returns the fragment that s begins with.
func (s statement) head() statement {
	if s.stmt().Kind == facts.Resume {
		return s.parent()
	}
	return s
}

// fragments returns all those of the statement that s is a part of, in order.
func (s statement) fragments() []statement {
	head := s.head()
	all := []statement{head}
	for child := s.at(head.id + 1); child.id < head.stmt().After; child.id = max(child.stmt().After, child.id+1) {
		if child.stmt().Kind == facts.Resume {
			all = append(all, child)
		}
	}
	return all
}

// host returns the statement with the callback that s is in, which may not exist.
func (s statement) host() statement {
	for s = s.head(); s.parent().exists() && s.parent().stmt().Kind != facts.Declare; s = s.parent() {
		if all := s.parent().fragments(); all[len(all)-1].id > s.id {
			return s.parent()
		}
	}
	return s.at(0)
}

// ends returns the first and the last line of the statement that s is a part of.
func (s statement) ends() (opening, closing run) {
	all := s.fragments()
	first, last := all[0].undecorated().first, all[len(all)-1].lines().last
	return run{s.source, first, first}, run{s.source, last, last}
}

// givingCall returns the call that a callback is given to, if def is a parameter of one.
func givingCall(f *facts.File, def facts.DefID) facts.ExprID {
	x := &f.Exprs[root(f, f.Defs[def].Value)]
	if argument, _ := x.Position(); x.Kind != facts.Given || argument == facts.Annotated {
		return 0
	}
	return x.Operand()
}
