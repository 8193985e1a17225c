// Package ini reads Unreal's configuration files.
//
//   - Read a file: [Parse].
//   - Ask for one setting: [File.Value], [File.Bool].
//   - Go through lists, such as redirects: [File.Entries].
//
// Sections and keys match in any letter case, and a section may appear more
// than once. A line that starts with ";", "#" or "//" is a comment. A prefix on
// a key edits that key's list of values, in file order:
//
//	+Key=V   add V, unless it is there
//	.Key=V   add V, even if it is there
//	-Key=V   remove V, once
//	!Key=    remove every value
//	Key=V    add V; as the last value, it is the setting
package ini
