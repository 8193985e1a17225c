// Package atomicfile replaces a file so that a crash, a full disk or a failed
// encoder leaves the old content or the new, never a part. See [Write].
package atomicfile
