// Package fingerprint makes 64-bit digests that are the same in every process,
// so that they can be stored.
package fingerprint

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// String returns the fingerprint of s.
func String(s string) uint64 { return xxh3.HashString(s) }

// Bytes returns the fingerprint of b.
func Bytes(b []byte) uint64 { return xxh3.Hash(b) }

// Mix returns the fingerprint of a followed by b.
func Mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xc2b2ae3d27d4eb4f)
	return hi ^ lo
}
