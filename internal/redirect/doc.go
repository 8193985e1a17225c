// Package redirect maps the names in old files to today's, by the rules of
// Unreal's [CoreRedirects].
//
//   - Read and write rules in an ini file: [Read], [Parse], [Encode].
//   - Check rules and index them: [New].
//   - Rename a type: [Table.Class], [Table.Struct], [Table.Enum].
//   - Rename a part of a type: [Table.Property], [Table.Function], [Table.Member].
//   - Rename an asset: [Table.Path].
//
// Names are case-sensitive, as in Go. A rule that names the module or the
// owner wins over one that doesn't, and a whole name over a substring. Chains
// are followed for up to 1,000 renames, in which a substring rule applies once.
// A name in a rule has at most 1,024 bytes, and substring rules leave longer
// names alone.
package redirect
