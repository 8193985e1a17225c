package core

import (
	"math/bits"
	"slices"
)

// A slotSet is a bitmap of slots that stores only the words which are not 0,
// since a heap may have thousands of classes with a few objects each.
type slotSet []slotBlock

type slotBlock struct {
	stored uint64 // which of its 64 words are in words
	words  []uint64
}

const slotsPerBlock = 64 * 64

// find returns the bit of a slot's word in stored, and the word's place in words.
func (b *slotBlock) find(index uint32) (bit uint64, place int) {
	bit = 1 << (index / 64 % 64)
	return bit, bits.OnesCount64(b.stored & (bit - 1))
}

func (s *slotSet) add(index uint32) {
	for int(index/slotsPerBlock) >= len(*s) {
		*s = append(*s, slotBlock{})
	}
	b := &(*s)[index/slotsPerBlock]
	bit, place := b.find(index)
	if b.stored&bit == 0 {
		b.stored, b.words = b.stored|bit, slices.Insert(b.words, place, 0)
	}
	b.words[place] |= 1 << (index % 64)
}

func (s *slotSet) remove(index uint32) {
	if int(index/slotsPerBlock) >= len(*s) {
		return
	}
	b := &(*s)[index/slotsPerBlock]
	bit, place := b.find(index)
	if b.stored&bit == 0 {
		return
	}
	b.words[place] &^= 1 << (index % 64)
	if b.words[place] == 0 {
		b.stored, b.words = b.stored&^bit, slices.Delete(b.words, place, place+1)
	}
}

// all yields the slots in order. The loop may change the set.
func (s *slotSet) all(yield func(uint32) bool) {
	for block := 0; block < len(*s); block++ {
		for stored := (*s)[block].stored; stored != 0; stored &= stored - 1 {
			b, first := &(*s)[block], uint32(block*slotsPerBlock+64*bits.TrailingZeros64(stored))
			bit, place := b.find(first)
			if b.stored&bit == 0 {
				continue
			}
			for word := b.words[place]; word != 0; word &= word - 1 {
				if !yield(first + uint32(bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
