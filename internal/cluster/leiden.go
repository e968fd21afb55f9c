package cluster

import (
	"context"
	"slices"

	"github.com/faultline/faultline/internal/fingerprint"
)

// This is the algorithm of Traag, Waltman and van Eck, "From Louvain to Leiden"
// (2019), for modularity. Chance lies only in the order in which nodes are visited.

const (
	// passes bounds the runs of one start, each of which begins from the last one's result.
	passes = 4
	// A small network gets several starts, as one bad choice weighs more there.
	maxStarts    = 12
	linksInTotal = 120_000
)

// leiden returns communities of high modularity, each of them connected. Every node must have a link.
func leiden(ctx context.Context, n *network, seed uint64) (best partition, err error) {
	var bestQuality int64
	for start := range min(max(linksInTotal/(len(n.links)+1), 1), maxStarts) {
		p := singletons(n.size())
		quality := n.quality(p)
		for pass := range passes {
			if p, err = n.improve(ctx, p, fingerprint.Mix(seed, uint64(start*passes+pass))); err != nil {
				return nil, err
			}
			before := quality
			if quality = n.quality(p); quality == before {
				break
			}
		}
		if best == nil || quality > bestQuality {
			best, bestQuality = p, quality
		}
	}
	return best, nil
}

// improve moves nodes, then ever larger groups of them, until each community is
// one group. A group grows only along links, which is why communities are connected.
func (n *network) improve(ctx context.Context, communities partition, seed uint64) (partition, error) {
	groupOf := singletons(n.size())
	for ctx.Err() == nil {
		order := n.shuffled(seed)
		n.move(communities, order)
		if communities.renumber(n.size()) == n.size() {
			return groupOf, nil
		}
		parts := n.refine(communities, order)
		count := parts.renumber(n.size())
		ofParts := make(partition, count)
		for v, part := range parts {
			ofParts[part] = communities[v]
		}
		for v, group := range groupOf {
			groupOf[v] = parts[group]
		}
		n, communities = n.aggregate(parts, count), ofParts
	}
	return nil, context.Cause(ctx)
}

// shuffled orders the nodes by their labels and a seed. So a new node leaves
// the order of the others alone, and a small edit changes few communities.
func (n *network) shuffled(seed uint64) []int32 {
	ranks := make([]uint64, n.size())
	for v, label := range n.labels {
		ranks[v] = fingerprint.Mix(seed, label)<<32 | uint64(v)
	}
	slices.Sort(ranks)
	order := make([]int32, len(ranks))
	for i, rank := range ranks {
		order[i] = int32(uint32(rank))
	}
	return order
}

// gain is in proportion to the modularity that is won by joining two sets of
// nodes, given the weight between them and the sum of degrees in each.
func (n *network) gain(weight int32, a, b int64) int64 { return int64(weight)*n.total - a*b }

// move puts each node in the community where it gains most, and visits again the neighbours that it left.
func (n *network) move(communities partition, order []int32) {
	volume := make([]int64, n.size())
	for v, c := range communities {
		volume[c] += n.degree[v]
	}
	var vacant []int32
	for c := range n.size() {
		if volume[c] == 0 {
			vacant = append(vacant, c)
		}
	}

	near, settled := newTally(n.size()), make([]bool, n.size())
	for queue := slices.Clip(order); len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		settled[v] = true
		for _, l := range n.linksOf(v) {
			near.add(communities[l.to], l.weight)
		}
		old := communities[v]
		volume[old] -= n.degree[v]
		best, most := old, n.gain(near.weight[old], n.degree[v], volume[old])
		for _, c := range near.touched {
			if gain := n.gain(near.weight[c], n.degree[v], volume[c]); gain > most {
				best, most = c, gain
			}
		}
		near.clear()
		if most < 0 { // it is better off alone
			best, vacant = vacant[len(vacant)-1], vacant[:len(vacant)-1]
		}
		communities[v] = best
		volume[best] += n.degree[v]
		if best == old {
			continue
		}
		if volume[old] == 0 {
			vacant = append(vacant, old)
		}
		for _, l := range n.linksOf(v) {
			if settled[l.to] && communities[l.to] != best {
				settled[l.to] = false
				queue = append(queue, l.to)
			}
		}
	}
}

// refine splits each community into parts. A node that is still alone joins the
// part where it gains most, if both are well connected to the rest of their community.
func (n *network) refine(communities partition, order []int32) partition {
	whole := make([]int64, n.size())   // the volume of each community
	outward := make([]int32, n.size()) // the weight from each part to the rest of its community
	for v := range n.size() {
		whole[communities[v]] += n.degree[v]
		for _, l := range n.linksOf(v) {
			if communities[l.to] == communities[v] {
				outward[v] += l.weight
			}
		}
	}
	parts, volume, near := singletons(n.size()), slices.Clone(n.degree), newTally(n.size())
	wellConnected := func(part int32) bool {
		return n.gain(outward[part], volume[part], whole[communities[part]]-volume[part]) >= 0
	}
	for _, v := range order {
		if alone := volume[v] == n.degree[v]; !alone || !wellConnected(v) {
			continue
		}
		for _, l := range n.linksOf(v) {
			if communities[l.to] == communities[v] {
				near.add(parts[l.to], l.weight)
			}
		}
		best, most := v, int64(-1)
		for _, part := range near.touched {
			if gain := n.gain(near.weight[part], n.degree[v], volume[part]); gain > most && wellConnected(part) {
				best, most = part, gain
			}
		}
		if best != v {
			parts[v] = best
			volume[best] += n.degree[v]
			outward[best] += outward[v] - 2*near.weight[best]
		}
		near.clear()
	}
	return parts
}
