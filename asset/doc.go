// Package asset keeps objects in a folder of files that refer to each other by
// path. The asset "/Items/Sword" is the file Items/Sword.marrow, or as text
// Items/Sword.marrow.yaml.
//
//   - Give a heap its assets: [OpenDir], or [OpenFS] for an embed.FS or a zip.
//   - Lay a patch or a mod over them: [Store.Mount], [Store.MountDir].
//   - Make, save and load one: [Create], [Store.Adopt], [Store.Save], [Load].
//   - Keep content as text: [Text], [Store.Convert]. Follow edits to it: [Watch], [Store.Reload].
//   - Follow renames: DefaultEngine.ini in the folder, [WithConfig], [WithRedirects].
//     Give them to a schema check: [Store.Redirects].
//   - List assets and their references without loading them: [Store.Scan].
//   - Bring every file up to date, or see what that would lose: [Store.Resave].
//   - Make what ships: [Store.Cook]. Refuse another build's: [RequireBuildID].
//
// A store belongs to the goroutine that has its heap. docs/assets.md is the manual.
package asset
