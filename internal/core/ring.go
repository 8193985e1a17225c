package core

// FirstInner returns the slot of the oldest object inside s's, or 0.
func (s *Slot) FirstInner() uint32 { return s.first }

// NextSibling returns the next slot in the ring of objects that share s's outer.
func (s *Slot) NextSibling() uint32 { return s.next }
