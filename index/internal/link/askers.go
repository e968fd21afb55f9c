package link

import (
	"slices"
	"sync"

	"github.com/faultline/faultline/internal/graph"
)

// askerIndex finds the files that may have asked a question, without a look at all the others.
// It only grows, so it holds for every state of a workspace, whichever is updated next.
type askerIndex struct {
	mu      sync.Mutex
	whole   bool // it has all of the first state
	numbers map[string]int32
	paths   []string
	buckets [1 << 17][]int32
}

// IndexAskers makes later updates take a time that does not grow with the workspace. It is for
// the first state, and returns the work to do, which updates need not wait for.
func (s *State) IndexAskers() (work func()) {
	x := &askerIndex{numbers: map[string]int32{}}
	s.linker.askers = x
	return func() {
		for files := range slices.Chunk(s.Graph.Files(), 64) {
			x.mu.Lock()
			for _, file := range files {
				x.add(file, nil, false)
			}
			x.mu.Unlock()
		}
		x.mu.Lock()
		defer x.mu.Unlock()
		x.whole = true
	}
}

func (x *askerIndex) bucket(q graph.Question) *[]int32 {
	return &x.buckets[(q>>topicBits+q)%graph.Question(len(x.buckets))]
}

// add notes what a file asks beyond the sorted questions that are known.
func (x *askerIndex) add(file *graph.File, known []graph.Question, mayRecur bool) {
	number, seen := x.numbers[file.Path]
	if !seen {
		number, x.paths = int32(len(x.paths)), append(x.paths, file.Path)
		x.numbers[file.Path] = number
	}
	for _, q := range file.Asked {
		for len(known) > 0 && known[0] < q {
			known = known[1:]
		}
		if len(known) > 0 && known[0] == q {
			continue
		}
		if bucket := x.bucket(q); !seen || !mayRecur || !slices.Contains(*bucket, number) {
			*bucket = append(*bucket, number)
		}
	}
}

// note adds the files that an update has linked.
func (x *askerIndex) note(old *graph.Graph, files []*graph.File) {
	if x == nil {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, file := range files {
		var known []graph.Question
		if was := old.File(file.Path); was != nil {
			known = was.Asked
		}
		x.add(file, known, true)
	}
}

// candidates returns the files of a graph that may have asked any of some questions.
func (x *askerIndex) candidates(g *graph.Graph, questions []graph.Question) []*graph.File {
	if x == nil {
		return g.Files()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	var numbers []int32
	for _, q := range questions {
		if numbers = append(numbers, *x.bucket(q)...); len(numbers) > len(g.Files()) {
			break
		}
	}
	if !x.whole || len(numbers) > len(g.Files()) {
		return g.Files()
	}
	slices.Sort(numbers)
	var files []*graph.File
	for _, number := range slices.Compact(numbers) {
		if file := g.File(x.paths[number]); file != nil {
			files = append(files, file)
		}
	}
	return files
}
