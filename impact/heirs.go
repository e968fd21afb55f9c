package impact

import (
	"path"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Heir returns what a declaration of the baseline is now: itself, or what it
// was renamed or moved to, alone or within something else. It may be none.
func (r *Report) Heir(old graph.Symbol) graph.Symbol {
	if heir, known := r.heirs[old.Key()]; known || !old.Exists() {
		return heir
	}
	return r.Now.Graph().Symbol(old.Key())
}

// Forebear is the inverse of Heir.
func (r *Report) Forebear(s graph.Symbol) graph.Symbol {
	if old, known := r.forebears[s.Key()]; known || !s.Exists() {
		return old
	}
	return r.Before.Graph().Symbol(s.Key())
}

// maxPairs bounds the pairs that are compared although they have neither name nor home in common.
const maxPairs = 10_000

// succession works out which new declarations are old ones, renamed or moved.
type succession struct {
	*comparison
	// lost and gained have the declarations that only one of the snapshots has.
	lost, gained []graph.Symbol
	unpaired     map[graph.Symbol]bool // whatever has been in either
}

// findHeirs works from the outside in: what a module or a class became says where to look for its members.
// It returns the members that those have lost on the way.
func (c *comparison) findHeirs(lost, gained []graph.Symbol) (within []graph.Symbol) {
	if len(lost) == 0 || len(gained) == 0 {
		return nil
	}
	c.heirs, c.forebears = map[graph.Key]graph.Symbol{}, map[graph.Key]graph.Symbol{}
	s := succession{c, slices.Clone(lost), slices.Clone(gained), map[graph.Symbol]bool{}}
	for _, m := range s.matchModules() {
		within = append(within, s.inherit(m.old, m.heir)...)
	}
	for _, old := range lost {
		if old.Index == facts.Module && !c.heirs[old.Key()].Exists() {
			s.lost = append(s.lost, membersOf(old)...)
		}
	}
	for matches := s.matchDeclarations(); len(matches) > 0; matches = s.matchDeclarations() {
		for _, m := range matches {
			within = append(within, s.inherit(m.old, m.heir)...)
		}
	}
	return within
}

// inherit notes a match, and with it those of the members that kept their names. It returns the others.
func (s *succession) inherit(old, heir graph.Symbol) (lost []graph.Symbol) {
	s.heirs[old.Key()], s.forebears[heir.Key()] = heir, old
	if old.Decl().Kind.Callable() {
		return nil
	}
	fresh := membersOf(heir)
	for _, member := range membersOf(old) {
		i := slices.IndexFunc(fresh, func(m graph.Symbol) bool { return m.Name() == member.Name() && receiverOf(m) == receiverOf(member) })
		if i < 0 {
			lost, s.lost = append(lost, member), append(s.lost, member)
			continue
		}
		lost = append(lost, s.inherit(member, fresh[i])...)
		fresh = slices.Delete(fresh, i, i+1)
	}
	if heir.Index != facts.Module { // those of a new module are there already
		s.gained = append(s.gained, fresh...)
	}
	return lost
}

func membersOf(holder graph.Symbol) (members []graph.Symbol) {
	f := holder.Source.Facts
	for id := holder.Index + 1; int(id) < len(f.Decls); id++ {
		if s := holder.Source.Symbol(id); f.Holder(id) == holder.Index && isNamed(s) && s.Decl().Ordinal == 0 {
			members = append(members, s)
		}
	}
	return members
}

// open returns the modules, or else the declarations, that are not matched yet.
func (s *succession) open(modules bool) (lost, gained []graph.Symbol) {
	keep := func(all []graph.Symbol, matched map[graph.Key]graph.Symbol) (kept []graph.Symbol) {
		for _, d := range all {
			if (d.Index == facts.Module) == modules && !matched[d.Key()].Exists() && d.Source.Skipped == "" {
				kept = append(kept, d)
			}
			s.unpaired[d] = true
		}
		return kept
	}
	return keep(s.lost, s.heirs), keep(s.gained, s.forebears)
}

// The evidence for a match. Sizes count names and constants.
const (
	telling     = 8  // the size from which code is not alike by chance
	distinctive = 16 // the same, with nothing else in favour
	bonus       = 0.2
)

func bonusIf(holds bool) float64 {
	if holds {
		return bonus
	}
	return 0
}

func (s *succession) matchDeclarations() []match {
	lost, gained := s.open(false)
	homes := make([]graph.Key, len(gained))
	for i, fresh := range gained {
		homes[i] = homeOf(fresh.Holder(), fresh)
	}
	var matches []match
	for _, old := range lost {
		holder := old.Holder()
		if heir := s.Heir(holder); heir.Exists() {
			holder = heir
		}
		home, stays := homeOf(holder, old), s.isStillBound(old)
		for i, fresh := range gained {
			var rank float64
			switch namesake := old.Name() == fresh.Name(); {
			case old.Decl().Kind != fresh.Decl().Kind || old.Decl().Form != fresh.Decl().Form || stays && !namesake:
			case home == homes[i]:
				rank = s.rankRename(old, fresh)
			case isMovable(old) && isMovable(fresh) && sameFamily(old, fresh) && (namesake || len(lost)*len(gained) <= maxPairs):
				rank = s.rankMove(old, fresh)
			}
			if rank > 0 {
				matches = append(matches, match{old, fresh, rank})
			}
		}
	}
	return unrivalled(matches)
}

// homeOf identifies the scope that has a declaration's name. All the files of a package are one.
func homeOf(holder, s graph.Symbol) graph.Key {
	if holder.Index == facts.Module && holder.Source.Facts.Package != 0 {
		return graph.ModuleKey(path.Dir(holder.Source.Path)).Child(receiverOf(s))
	}
	return holder.Key()
}

func isMovable(s graph.Symbol) bool {
	return s.Decl().Parent == facts.Module && s.Decl().Receiver == 0 && s.Decl().Flags&facts.Anonymous == 0
}

// rankRename returns zero unless two declarations of one scope may be the same.
func (s *succession) rankRename(old, fresh graph.Symbol) float64 {
	was, is := old.Decl(), fresh.Decl()
	likeness, size := resemblance(old, fresh)
	inPlace, akin := s.neighbours(old) == s.neighbours(fresh), shareWord(old.Name(), fresh.Name())
	// The fingerprints of a class leave out its members.
	same := was.BodyHash == is.BodyHash && was.TypeHash == is.TypeHash && was.HeaderHash == is.HeaderHash && (was.Kind != facts.Class || likeness == 1)
	if same || likeness == 1 && vocabularyOf(old).reflexive {
		same, likeness = true, 1
	}
	var plausible bool
	switch {
	case old.Name() == fresh.Name():
		plausible = true
	case was.Kind == facts.Field || was.Kind == facts.Variable && size < distinctive:
		// Many fields have one type and one value, so those say little.
		plausible = same && inPlace || akin && (inPlace && likeness >= 0.7 || same && size >= telling)
	case size < telling:
		plausible = same && (inPlace || was.Kind.Callable() && was.BodyHash != 0) || inPlace && (akin && likeness >= 0.8 || size > telling/2 && likeness >= 0.85)
	default:
		plausible = likeness >= 0.8 || inPlace && likeness >= 0.65
	}
	if !plausible {
		return 0
	}
	return likeness + bonus + bonusIf(inPlace) + bonusIf(akin) + bonusIf(old.Name() == fresh.Name())
}

// neighbours returns the names of the nearest declarations above and below one that both snapshots have.
func (s *succession) neighbours(d graph.Symbol) (names [2]string) {
	f := d.Source.Facts
	for side, step := range []facts.DeclID{-1, 1} {
		for id := d.Index + step; id > facts.Module && int(id) < len(f.Decls); id += step {
			other := d.Source.Symbol(id)
			if f.Holder(id) == f.Holder(d.Index) && isNamed(other) && (!s.unpaired[other] || s.keptName(other)) {
				names[side] = other.Name()
				break
			}
		}
	}
	return names
}

// keptName reports whether a declaration only went along with its module.
func (s *succession) keptName(d graph.Symbol) bool {
	old := s.forebears[d.Key()]
	return old.Exists() && old.Name() == d.Name() && s.heirs[old.Holder().Key()] == d.Holder()
}

// rankMove returns zero unless two declarations of different modules may be the same.
func (s *succession) rankMove(old, fresh graph.Symbol) float64 {
	likeness, size := resemblance(old, fresh)
	switch namesake := old.Name() == fresh.Name(); {
	case !namesake && size >= distinctive && likeness >= 0.85, !namesake && size >= telling && likeness == 1 && old.Decl().Kind.Callable():
		return likeness
	case namesake && likeness >= 0.5 && (size >= telling && likeness >= 0.85 || s.isOnlyOfItsName(fresh)):
		return likeness + 2*bonus
	}
	return 0
}

// isOnlyOfItsName tells a name that means one thing from those that every module has, such as router or get.
func (s *succession) isOnlyOfItsName(d graph.Symbol) bool {
	return !slices.ContainsFunc(s.now.Files(), func(file *graph.File) bool {
		b := file.Facts.Binding(facts.Module, d.Name())
		return b != nil && b.Decl != 0 && file.Source != d.Source
	})
}
