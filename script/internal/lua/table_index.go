package lua

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// maxUnindexed is the most entries that are searched one by one.
const maxUnindexed = 12

// A hashIndex finds the entries of a large table. It is never over half full.
type hashIndex struct {
	buckets []bucket
	first   int // no entry before this has a value, so emptying a table with next(t) takes linear time
}

type bucket struct {
	hash uint32
	slot int32 // counts from 1; 0 in an empty bucket
}

// Seeds keep a script from choosing keys that collide. No order depends on them.
var (
	stringSeed = maphash.MakeSeed()
	wordSeed   = rand.Uint64()
)

func hashOf(key Value) uint32 {
	if key.isString() {
		return uint32(maphash.String(stringSeed, key.text()))
	}
	const odd = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(key.bits^uint64(key.address())^wordSeed, odd)
	return uint32((high ^ low) * odd >> 32)
}

// asKey gives 0 for -0, so that equal keys have equal bits.
func asKey(key Value) Value {
	if key.bits == 1<<63 {
		key.bits = 0
	}
	return key
}

// otherKeys is the bit in a filter for every key that is no string.
const otherKeys = 1

// filterBit picks one of 63 bits for a string, from a few of its bytes. A table
// whose filter lacks that bit lacks the key, which makes most misses free.
func filterBit(name string) uint {
	if name == "" {
		return 1
	}
	n := uint(len(name))
	return max((7*uint(name[0])+3*uint(name[n-1])+uint(name[n/2])+5*n)%64, 1)
}

func filterOf(key Value) uint64 {
	if key.isString() {
		return 1 << filterBit(key.text())
	}
	return otherKeys
}

// find returns the slot of a key's entry, which may have been removed, or -1.
func (t *Table) find(key Value) int {
	if t.filter&filterOf(key) == 0 || key.IsNil() {
		return -1
	}
	key = asKey(key)
	if t.index == nil {
		for slot := range t.entries {
			if sameKey(t.entries[slot].key, key) {
				return slot
			}
		}
		return -1
	}
	buckets, hash := t.index.buckets, hashOf(key)
	for i := hash; ; i++ {
		b := buckets[i&uint32(len(buckets)-1)]
		if b.slot == 0 || b.hash == hash && sameKey(t.entries[b.slot-1].key, key) {
			return int(b.slot) - 1
		}
	}
}

func (x *hashIndex) add(b bucket) {
	mask := uint32(len(x.buckets) - 1)
	i := b.hash & mask
	for x.buckets[i].slot != 0 {
		i = (i + 1) & mask
	}
	x.buckets[i] = b
}

func bucketsFor(entries int) []bucket { return make([]bucket, 2<<bits.Len(uint(entries))) }

// indexLast enters the entry that has just been added.
func (t *Table) indexLast() {
	n := len(t.entries)
	if t.index == nil {
		t.reindex()
		return
	}
	if old := t.index.buckets; 2*n > len(old) {
		t.index.buckets = bucketsFor(n)
		for _, b := range old {
			if b.slot != 0 {
				t.index.add(b)
			}
		}
	}
	t.index.add(bucket{hashOf(t.entries[n-1].key), int32(n)})
}

func (t *Table) reindex() {
	if len(t.entries) <= maxUnindexed {
		t.index = nil
		return
	}
	t.index = &hashIndex{buckets: bucketsFor(len(t.entries))}
	for slot, e := range t.entries {
		if !e.key.IsNil() {
			t.index.add(bucket{hashOf(e.key), int32(slot + 1)})
		}
	}
}

// noteLive is told of an entry that gets a value. It accepts nil.
func (x *hashIndex) noteLive(slot int) {
	if x != nil {
		x.first = min(x.first, slot)
	}
}

// firstLive returns a slot before which no entry has a value.
func (t *Table) firstLive() int {
	x := t.index
	if x == nil {
		return 0
	}
	for x.first < len(t.entries) && t.entries[x.first].value.IsNil() {
		x.first++
	}
	return x.first
}
