// Package prop holds the rules for a property's value, so that Get and Set,
// scripts, undo, saving and the inspector all follow the same ones.
package prop
