// Package core holds types, classes and heaps, for Marrow's other packages.
// docs/architecture.md gives an order to read it in.
package core
