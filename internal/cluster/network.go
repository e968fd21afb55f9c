package cluster

// network is an undirected graph with weights, in flat arrays. Weights are whole
// numbers, so that no machine's rounding can tip a choice.
type network struct {
	labels []uint64 // identify the nodes, whatever their numbers
	first  []int32  // the links of node v are links[first[v]:first[v+1]]
	links  []link
	degree []int64 // includes the edges within a node that stands for many
	total  int64   // of all degrees
}

type link struct{ to, weight int32 }

// newNetwork joins pairs of nodes. It drops loops and repeats.
func newNetwork(labels []uint64, pairs [][2]int32) *network {
	first := make([]int32, len(labels)+1)
	for _, p := range pairs {
		first[p[0]]++
		first[p[1]]++
	}
	for v := range labels {
		first[v+1] += first[v]
	}
	ends := make([]int32, 2*len(pairs))
	for _, p := range pairs {
		for side, v := range p {
			first[v]--
			ends[first[v]] = p[1-side]
		}
	}

	n := &network{labels: labels, first: make([]int32, 1, len(labels)+1), links: make([]link, 0, len(ends)), degree: make([]int64, len(labels))}
	seenFrom := make([]int32, len(labels))
	for v := range n.size() {
		seenFrom[v] = v + 1
		for _, to := range ends[first[v]:first[v+1]] {
			if seenFrom[to] != v+1 {
				seenFrom[to] = v + 1
				n.links = append(n.links, link{to, 1})
				n.degree[v]++
			}
		}
		n.first = append(n.first, int32(len(n.links)))
	}
	n.total = int64(len(n.links))
	return n
}

func (n *network) size() int32 { return int32(len(n.labels)) }

func (n *network) linksOf(v int32) []link { return n.links[n.first[v]:n.first[v+1]] }

// aggregate returns the network that has a node for each of count parts.
func (n *network) aggregate(parts partition, count int32) *network {
	next := &network{
		labels: make([]uint64, count), first: make([]int32, 1, count+1), links: make([]link, 0, len(n.links)/2),
		degree: make([]int64, count), total: n.total,
	}
	near := newTally(count)
	for part, nodes := range parts.groups(count) {
		for _, v := range nodes {
			next.labels[part] = max(next.labels[part], n.labels[v])
			next.degree[part] += n.degree[v]
			for _, l := range n.linksOf(v) {
				if to := parts[l.to]; int(to) != part {
					near.add(to, l.weight)
				}
			}
		}
		for _, to := range near.touched {
			next.links = append(next.links, link{to, near.weight[to]})
		}
		next.first = append(next.first, int32(len(next.links)))
		near.clear()
	}
	return next
}

// quality is the modularity of a partition, times the square of the total degree.
func (n *network) quality(p partition) int64 {
	quality, volume := n.total*n.total, make([]int64, n.size())
	for v := range n.size() {
		volume[p[v]] += n.degree[v]
		for _, l := range n.linksOf(v) {
			if p[l.to] != p[v] {
				quality -= int64(l.weight) * n.total
			}
		}
	}
	for _, degrees := range volume {
		quality -= degrees * degrees
	}
	return quality
}

// modularity is the share of edges within communities, less what chance would put there.
func (n *network) modularity(p partition) float64 {
	return float64(n.quality(p)) / float64(max(n.total*n.total, 1))
}

// partition has the community of each node. Those are numbered below the number of nodes.
type partition []int32

func singletons(size int32) partition {
	p := make(partition, size)
	for v := range size {
		p[v] = v
	}
	return p
}

// renumber closes the gaps between the numbers, which are all below bound, and returns how many there are.
func (p partition) renumber(bound int32) (count int32) {
	numbers := make([]int32, bound)
	for v, c := range p {
		if numbers[c] == 0 {
			count++
			numbers[c] = count
		}
		p[v] = numbers[c] - 1
	}
	return count
}

// groups returns the nodes of each of count communities.
func (p partition) groups(count int32) [][]int32 {
	sizes := make([]int32, count)
	for _, c := range p {
		sizes[c]++
	}
	groups, room := make([][]int32, count), make([]int32, len(p))
	for c, size := range sizes {
		groups[c], room = room[:0:size], room[size:]
	}
	for v, c := range p {
		groups[c] = append(groups[c], int32(v))
	}
	return groups
}

// tally sums weights by community, and is cleared in the time that it took to fill.
type tally struct {
	weight  []int32
	touched []int32
}

func newTally(size int32) *tally { return &tally{weight: make([]int32, size)} }

func (t *tally) add(community, weight int32) {
	if t.weight[community] == 0 {
		t.touched = append(t.touched, community)
	}
	t.weight[community] += weight
}

func (t *tally) clear() {
	for _, community := range t.touched {
		t.weight[community] = 0
	}
	t.touched = t.touched[:0]
}
