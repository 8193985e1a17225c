// Package layouttest checks what each package imports, and what a program links.
package layouttest
