// Package text handles text that people wrote, and text shown to them.
//
//   - Put a name from a file into a message: [Safe].
//   - Say where in a file a fault is: [Position].
//   - Answer a misspelt name: [Suggest].
//   - Word a message: [A], [Count], [NoFolder].
package text
