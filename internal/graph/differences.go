package graph

import "iter"

// Differences yields, by path, each file that two graphs do not share. Either of a pair may be nil.
func Differences(before, now *Graph) iter.Seq2[*File, *File] {
	return func(yield func(was, is *File) bool) {
		old, fresh := before.files, now.files
		for len(old) > 0 || len(fresh) > 0 {
			var was, is *File
			switch both := len(old) > 0 && len(fresh) > 0; {
			case both && (old[0] == fresh[0] || old[0].Path == fresh[0].Path):
				was, is, old, fresh = old[0], fresh[0], old[1:], fresh[1:]
			case len(fresh) == 0 || both && old[0].Path < fresh[0].Path:
				was, old = old[0], old[1:]
			default:
				is, fresh = fresh[0], fresh[1:]
			}
			if was != is && !yield(was, is) {
				return
			}
		}
	}
}
