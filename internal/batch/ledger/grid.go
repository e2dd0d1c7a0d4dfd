package ledger

import (
	"cmp"
	"encoding/binary"

	"github.com/errand-gui/errand/internal/batch/spill"
)

// A grid holds the hashes of rows' cells in a file, so that memory does not grow with a table's width.
type grid struct {
	file         spill.File
	width, count int
}

func (g *grid) add(hashes []uint64) {
	g.file.Append(pack(hashes))
	g.width, g.count = len(hashes), g.count+1
}

func (g *grid) packed(first, count int) []byte {
	return g.file.Slice(int64(first)*int64(g.width)*hashSize, count*g.width*hashSize)
}

// mixed has the [mix] of each row.
func (g *grid) mixed(places ...int) []uint64 {
	const page = 128
	all, row := make([]uint64, 0, g.count), make([]uint64, g.width)
	for first := 0; first < g.count; first += page {
		for packed := g.packed(first, min(page, g.count-first)); len(packed) > 0; packed = packed[g.width*hashSize:] {
			for _, place := range places {
				row[place] = binary.BigEndian.Uint64(packed[place*hashSize:])
			}
			all = append(all, mix(row, places))
		}
	}
	return all
}

// An index finds the rows that have a hash, in their order.
type index struct {
	// These hold a row's number plus one.
	first, passed map[uint64]int32
	next          []int32
}

func indexOf(hashes []uint64) *index {
	x := &index{first: map[uint64]int32{}, passed: map[uint64]int32{}, next: make([]int32, len(hashes))}
	for n := len(hashes) - 1; n >= 0; n-- {
		x.next[n], x.first[hashes[n]] = x.first[hashes[n]], int32(n+1)
	}
	return x
}

// only returns the one row with a hash, or -1.
func (x *index) only(hash uint64) int {
	if at := x.first[hash]; at != 0 && x.next[at-1] == 0 {
		return int(at - 1)
	}
	return -1
}

// find returns the first row with the hash that is wanted, or -1.
func (x *index) find(hash uint64, wanted func(n int) bool) int {
	at := x.first[hash]
	for at != 0 && !wanted(int(at-1)) {
		at = x.next[at-1]
	}
	return int(at - 1)
}

// take is find for a test that a row never passes again once it has failed, so that many like rows cost no more than others.
func (x *index) take(hash uint64, free func(n int) bool) int {
	at := cmp.Or(x.passed[hash], x.first[hash])
	for at != 0 && !free(int(at-1)) {
		if x.next[at-1] != 0 {
			x.passed[hash] = at
		}
		at = x.next[at-1]
	}
	return int(at - 1)
}

// An entrySet has entries by their ids, which are dense.
type entrySet []bool

func (s entrySet) has(entry int64) bool { return entry < int64(len(s)) && s[entry] }

func (s *entrySet) add(entry int64) {
	*s = append(*s, make([]bool, max(0, int(entry)+1-len(*s)))...)
	(*s)[entry] = true
}
