package cluster

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// A name is where most of a cluster is, and the words that set it apart, as in
// "server/api: plex, library". It gets more words while another has it.
const (
	placeParts = 2
	maxWords   = 4
	// A large cluster has several subjects, and gets one more word.
	large = 200
)

// name names clusters. The first ones get the shortest names.
func name(clusters []*Cluster) {
	all := census{words: map[string]int{}, places: map[string]int{}}
	each := make([]census, len(clusters))
	for i, c := range clusters {
		each[i] = survey(c)
		all.include(each[i])
	}
	everywhere := all.commonFolders()
	taken, repeats := map[string]bool{}, map[string]int{}
	for i, c := range clusters {
		home := each[i].home()
		place, least := shortPlace(home, everywhere), 2
		if len(c.Members) >= large {
			least++
		} else if home == c.Members[0].Source.Path && each[i].places[home] == len(c.Members) {
			least = 0 // its one file says it all
		}
		words := each[i].keywords(all, splitWords(path.Join(append(everywhere, home)...)))
		for count := least; count <= maxWords && (c.Name == "" || taken[c.Name]); count++ {
			c.Name = compose(place, words[:min(count, len(words))])
		}
		c.Name = cmp.Or(c.Name, c.Members[0].QualifiedName())
		for stem := c.Name; taken[c.Name]; repeats[stem]++ {
			c.Name = stem + " #" + strconv.Itoa(repeats[stem]+2)
		}
		taken[c.Name] = true
	}
}

func compose(place string, words []string) string {
	if place == "" || len(words) == 0 {
		return place + strings.Join(words, ", ")
	}
	return place + ": " + strings.Join(words, ", ")
}

// census counts the members that bear each word, and that are in each folder or file.
type census struct {
	members       int
	words, places map[string]int
}

func survey(c *Cluster) census {
	counts := census{len(c.Members), map[string]int{}, map[string]int{}}
	byFile := map[*graph.Source][]graph.Symbol{}
	for _, member := range c.Members {
		byFile[member.Source] = append(byFile[member.Source], member.Symbol)
	}
	for file, members := range byFile {
		stem := strings.TrimSuffix(file.Path, path.Ext(file.Path))
		counts.places[file.Path] += len(members)
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			counts.places[folder] += len(members)
		}
		ofFile := splitWords(lastParts(stem, placeParts+1))
		for _, word := range ofFile {
			counts.words[word] += len(members)
		}
		for _, member := range members {
			for _, word := range wordsOf(member) {
				if !slices.Contains(ofFile, word) {
					counts.words[word]++
				}
			}
		}
	}
	return counts
}

func wordsOf(s graph.Symbol) []string {
	if s.Index == facts.Module {
		return nil
	}
	return splitWords(s.QualifiedName())
}

func (c *census) include(part census) {
	c.members += part.members
	for word, count := range part.words {
		c.words[word] += count
	}
	for place, count := range part.places {
		c.places[place] += count
	}
}

// home returns the deepest folder or file that has most of the members, if any has.
func (c census) home() (deepest string) {
	for place, count := range c.places {
		if 2*count > c.members && len(place) > len(deepest) {
			deepest = place
		}
	}
	return deepest
}

// commonFolders returns the names of those that have nearly everything, and so tell nothing apart.
func (c census) commonFolders() (names []string) {
	for folder := c.home(); folder != "" && folder != "."; folder = path.Dir(folder) {
		if 10*c.places[folder] > 9*c.members && path.Ext(folder) == "" {
			names = append(names, path.Base(folder))
		}
	}
	return slices.Clip(names)
}

// shortPlace returns the last parts of a path that say something.
func shortPlace(p string, everywhere []string) string {
	parts := slices.DeleteFunc(strings.Split(p, "/"), func(part string) bool {
		return fillers[strings.Trim(strings.TrimSuffix(part, path.Ext(part)), "_")] || slices.Contains(everywhere, part)
	})
	return lastParts(path.Join(parts...), placeParts)
}

// keywords returns the words that many members bear and few others do, best first.
func (c census) keywords(all census, said []string) []string {
	scores := make(map[string]int, len(c.words))
	for word, count := range c.words {
		if count > 1 || c.members < 4 {
			scores[word] = 100 * count * count / all.words[word]
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(scores[b]-scores[a], len(b)-len(a), strings.Compare(a, b))
	})
	var words []string
	for _, word := range ranked {
		same := func(other string) bool { return akin(word, other) }
		if !slices.ContainsFunc(said, same) && !slices.ContainsFunc(words, same) {
			if words = append(words, word); len(words) == maxWords {
				break
			}
		}
	}
	return words
}

// akin reports whether one word is a form of the other, or a part of it, as "loader" is of "dataloaders".
func akin(a, b string) bool {
	a, b = singular(a), singular(b)
	return a == b || min(len(a), len(b)) > 3 && (strings.Contains(a, b) || strings.Contains(b, a))
}

func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(word, "s")
}

func lastParts(p string, count int) string {
	parts := strings.Split(p, "/")
	return path.Join(parts[max(len(parts)-count, 0):]...)
}

// splitWords returns the words of a name or path in lower case, each once, without those that say nothing.
func splitWords(text string) (telling []string) {
	for _, word := range words.Split(text) {
		if len(word) > 2 && !fillers[word] && !slices.Contains(telling, word) {
			telling = append(telling, word)
		}
	}
	return telling
}

var fillers = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		add all and anonymous are base can common create default delete for from get handle has impl index init
		internal into lib meta new not pkg props remove resolve set src the update use util with`) {
		set[word] = true
	}
	return set
}()
