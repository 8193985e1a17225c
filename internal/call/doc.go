// Package call calls methods by name, from Go and from scripts. Only a program
// that lists functions, or runs scripts, links its code.
package call
