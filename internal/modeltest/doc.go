// Package modeltest holds one seeded test, for the faults that lie between
// features. Through the public API it mixes undo, steps of the collector, good
// and failed reloads, loads, prefabs and placeholders, also from inside hooks,
// and after each it compares the heap with a plain model.
package modeltest
