// Package shapetest checks that every feature treats each shape of value by the same rule.
package shapetest
