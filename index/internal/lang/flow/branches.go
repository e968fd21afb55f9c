package flow

import (
	"errors"
	"iter"
	"slices"

	"github.com/faultline/faultline/internal/facts"
)

// What a branch defines is merged again for each branch around it, so code can be
// written whose facts grow with the square of its size. Steps bound their time and memory.
const (
	maxSteps      = 20_000_000
	stepsToDefine = 16
)

// ErrTooIntricate is the reason for refusing a file that has used up its steps.
var ErrTooIntricate = errors.New("its branches and loops are too intricate to follow")

// spend reports whether some work may still be done.
func (s *Scopes) spend(steps int) bool {
	s.steps += steps
	return !s.Exhausted()
}

// Exhausted reports whether work was left undone, so that the facts are wrong.
func (s *Scopes) Exhausted() bool { return s.steps > maxSteps }

// change is a variable with a definition: on the trail the one that it had
// before, and in an arm the one that it is left with.
type change struct {
	variable *Variable
	def      facts.DefID
}

func (s *Scopes) set(v *Variable, def facts.DefID) {
	s.trail = append(s.trail, change{v, v.current})
	v.current = def
}

// Exit says that control does not go on from here.
func (s *Scopes) Exit() { s.dead = true }

// Exited reports whether control cannot get here.
func (s *Scopes) Exited() bool { return s.dead }

// Arm is the effect of one way through a branch. The zero Arm does nothing.
type Arm struct {
	changes []change
	dead    bool
	until   facts.DefID // the first definition after it
}

// Branch walks one arm and takes its effect back, for Join to apply.
func (s *Scopes) Branch(walk func()) Arm {
	mark, dead := len(s.trail), s.dead
	s.dead = false
	walk()
	arm := Arm{dead: s.dead, until: facts.DefID(len(s.b.Defs))}
	for _, c := range s.trail[mark:] {
		arm.changes = append(arm.changes, change{c.variable, c.variable.current})
	}
	for _, c := range slices.Backward(s.trail[mark:]) {
		c.variable.current = c.def
	}
	s.trail, s.dead = s.trail[:mark], dead
	return arm
}

// Join goes on after exactly one of the arms has run.
func (s *Scopes) Join(arms ...Arm) {
	type outcome struct {
		defs    []facts.DefID
		lastArm int
	}
	var order []*Variable
	outcomes, live := map[*Variable]outcome{}, 0
	for _, arm := range arms {
		if arm.dead || !s.spend(len(arm.changes)) {
			continue
		}
		live++
		for _, c := range arm.changes {
			o, seen := outcomes[c.variable]
			if !seen {
				order = append(order, c.variable)
			}
			if o.lastArm != live {
				outcomes[c.variable] = outcome{append(o.defs, c.def), live}
			}
		}
	}
	s.dead = s.dead || live == 0
	for _, v := range order {
		defs := outcomes[v].defs
		if len(defs) < live {
			defs = slices.Insert(defs, 0, v.current)
		}
		s.set(v, s.Merge(defs))
	}
}

// Interrupted goes on from any point in an arm, as a handler of exceptions does.
// The arm must have begun when the next definition was since.
func (s *Scopes) Interrupted(arm Arm, since facts.DefID) {
	if !s.spend(len(arm.changes)) {
		return
	}
	for _, c := range arm.changes {
		v := c.variable
		first, _ := slices.BinarySearch(v.all, since)
		end, _ := slices.BinarySearch(v.all, arm.until)
		if v.current < since && first < end {
			s.set(v, s.Merge(append([]facts.DefID{v.current}, v.all[first:end]...)))
		}
	}
}

// Loop walks a body that runs any number of times and can be left anywhere.
func (s *Scopes) Loop(walk func()) {
	firstExpr, firstDef := len(s.b.Exprs), facts.DefID(len(s.b.Defs))
	walkedTo := len(s.trail)
	body := s.Branch(walk)
	if !s.spend(len(s.b.Exprs) - firstExpr + len(s.b.Defs) - int(firstDef)) {
		return
	}
	// An arm that ends in break or continue is dead to its branch, not to the loop.
	for _, def := range s.b.Defs[firstDef:] {
		v := s.scope.byName[def.Name]
		if outer, remote := s.nearest(def.Name); v == nil && !remote {
			v = outer
		}
		if v != nil {
			body.changes = append(body.changes, change{variable: v})
		}
	}
	endDef := len(s.b.Defs)
	s.Interrupted(body, firstDef)

	// What the body saw from before the loop may also come from an earlier round.
	rounds := map[int32]int32{}
	for _, c := range s.trail[walkedTo:] {
		if c.def != 0 {
			rounds[int32(c.def)] = int32(c.variable.current)
		}
	}
	if len(rounds) == 0 {
		return
	}
	for i := firstExpr; i < len(s.b.Exprs); i++ {
		if e := &s.b.Exprs[i]; e.Kind == facts.Name && rounds[e.B] != 0 {
			e.B = rounds[e.B]
		}
	}
	for _, def := range s.b.Defs[firstDef:endDef] {
		if def.Kind == facts.Merged {
			parts := s.b.List(facts.ListID(def.Of))
			for i, part := range parts {
				if rounds[part] != 0 {
					parts[i] = rounds[part]
				}
			}
		}
	}
}

// Merge returns a definition that stands for any of defs, which it reorders.
func (s *Scopes) Merge(defs []facts.DefID) facts.DefID {
	if len(defs) > 1 && !s.spend(stepsToDefine+len(defs)) {
		return 0
	}
	s.widen(defs)
	slices.Sort(defs)
	defs = slices.Compact(defs)
	if len(defs) > 0 && defs[0] == 0 {
		defs = defs[1:]
	}
	switch len(defs) {
	case 0:
		return 0
	case 1:
		return defs[0]
	}
	merged := facts.Def{Kind: facts.Merged, Name: s.b.Defs[defs[0]].Name, Of: int32(facts.AddList(s.b, defs))}
	for _, def := range slices.Backward(defs) {
		if decl := s.b.Defs[def].Decl; decl != 0 {
			merged.Decl = decl
		}
	}
	return s.b.AddDef(merged)
}

// widen ends the narrowings of a definition where they meet it, or meet a way
// on which it was only shown not to be something.
func (s *Scopes) widen(defs []facts.DefID) {
	if !slices.ContainsFunc(defs, func(def facts.DefID) bool { return s.b.Defs[def].Kind == facts.Narrowed }) {
		return
	}
	// A definition is listed once for each of defs that is it, seen through any number of tests.
	slices.Sort(defs)
	s.bases = s.bases[:0]
	for i, def := range defs {
		if i == 0 || def != defs[i-1] {
			s.bases = slices.AppendSeq(s.bases, s.beneath(def))
		}
	}
	slices.Sort(s.bases)
	var met []facts.DefID
	for _, def := range defs {
		for base := range s.beneath(def) {
			if i, _ := slices.BinarySearch(s.bases, base); i+1 < len(s.bases) && s.bases[i+1] == base {
				met = append(met, base)
			}
			if s.b.Defs[base].Type != 0 {
				break
			}
		}
	}
	slices.Sort(met)
	for i, def := range defs {
		for base := range s.beneath(def) {
			if _, found := slices.BinarySearch(met, base); found {
				defs[i] = base
			}
		}
	}
}

// beneath yields a definition, and then each that the one before narrows.
func (s *Scopes) beneath(def facts.DefID) iter.Seq[facts.DefID] {
	return func(yield func(facts.DefID) bool) {
		for at := def; yield(at) && s.b.Defs[at].Kind == facts.Narrowed; {
			at = facts.DefID(s.b.Defs[at].Of)
		}
	}
}
