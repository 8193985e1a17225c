// Package mem holds raw memory access, and all that Marrow assumes of Go's
// runtime. A program stops as it starts if an assumption does not hold: see check.go.
package mem
