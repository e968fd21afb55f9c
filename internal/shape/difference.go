package shape

import (
	"fmt"
	"slices"
	"strings"
)

// Since returns the alternatives of a that a value which used to be was could not be.
func (a Any) Since(was Any) Any {
	return slices.DeleteFunc(slices.Clone(a), func(s Shape) bool {
		return s.Kind == Unknown || slices.ContainsFunc(was, s.serves)
	})
}

// serves reports whether s is known to do no less than old did.
func (s Shape) serves(old Shape) bool {
	if !s.sameSort(old) || len(s.Lost(old)) > 0 || s.Resized(old) {
		return false
	}
	for i, item := range s.Items {
		former := old.Item(i)
		if s.Kind == Mapping && s.Keys != nil {
			former = old.Item(slices.Index(old.Keys, s.Keys[i]))
		}
		if s.Kind == List || s.Kind == Set || s.Kind == Iterator {
			item = item.Without(Nothing) // it is more often a slip of the annotation than meant
		}
		// What was not known is no reason to look at each use of an item, unless that is now surely of no use as it is.
		if fresh := item.Since(former); len(fresh) > 0 && (former.Known() || fresh.IsLazy()) {
			return false
		}
	}
	return true
}

// IsLazy reports whether a value may have to be run or awaited before it gives anything.
func (a Any) IsLazy() bool { return a.Has(Iterator, Stream, Awaitable) }

// Lost returns the keys of old that s is known to lack.
func (s Shape) Lost(old Shape) []string {
	if s.Kind != Mapping || !s.Closed {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(old.Keys), func(key string) bool { return slices.Contains(s.Keys, key) })
}

// Resized reports whether two tuples are known to have different lengths.
func (s Shape) Resized(old Shape) bool {
	return s.Kind == Tuple && old.Kind == Tuple && s.Closed && old.Closed && len(s.Items) != len(old.Items)
}

// Transforms reports whether a may be a wholly other sort of thing than was, so that
// whoever is handed it must know. A class that stands in for another is not.
func (a Any) Transforms(was Any) bool {
	return slices.ContainsFunc(a.Since(was), func(s Shape) bool {
		if !was.Known() {
			return Any{s}.IsLazy() && !was.Has(s.Kind) || s.Kind == Nothing
		}
		return !slices.ContainsFunc(was, func(old Shape) bool {
			if s.Kind == Awaitable && old.Kind == Awaitable {
				return !s.Item(0).Transforms(old.Item(0))
			}
			return family(s.Kind) == family(old.Kind) && !s.Resized(old) && !s.holdsLazy(old)
		})
	})
}

func (s Shape) holdsLazy(old Shape) bool {
	lazy := func(s Shape) bool { return slices.ContainsFunc(s.Items, Any.IsLazy) }
	return lazy(s) && !lazy(old)
}

func family(kind Kind) Kind {
	switch kind {
	case Set, Tuple:
		return List
	case Foreign:
		return Object
	}
	return kind
}

func (s Shape) String() string {
	switch {
	case s.Kind == Unknown:
		return "something else"
	case s.Kind == Plain:
		return "a plain value"
	case s.Kind == Nothing:
		return s.Name
	case s.Kind == Tuple && s.Closed:
		return fmt.Sprintf("%s of %d", article(s.Name), len(s.Items))
	case s.Kind == Object:
		return article(s.Class.Name())
	}
	return article(s.Name[strings.LastIndexAny(s.Name, "./")+1:])
}

func article(noun string) string {
	if noun != "" && strings.ContainsRune("aeioAEIO", rune(noun[0])) {
		return "an " + noun
	}
	return "a " + noun
}
