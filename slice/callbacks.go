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
	for next := head.resumption(head.id + 1); next.exists(); next = head.resumption(next.id + 1) {
		all = append(all, next)
	}
	return all
}

// resumption returns the first fragment of s from one of its children on, which may not exist.
func (s statement) resumption(child facts.StmtID) statement {
	for ; child < s.stmt().After; child = max(s.at(child).stmt().After, child+1) {
		if s.at(child).stmt().Kind == facts.Resume {
			return s.at(child)
		}
	}
	return s.at(0)
}

// host returns the statement with the callback that s is in, which may not exist.
func (s statement) host() statement {
	for s = s.head(); s.parent().exists() && s.parent().stmt().Kind != facts.Declare; s = s.parent() {
		if s.parent().resumption(s.id).exists() {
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

// whole returns the lines of all the fragments of the statement that s is a part of.
func (s statement) whole() (runs []run) {
	for _, fragment := range s.fragments() {
		runs = append(runs, fragment.undecorated())
	}
	return runs
}

// size counts those lines.
func (s statement) size() (lines int) {
	for _, r := range s.whole() {
		lines += r.size()
	}
	return lines
}
