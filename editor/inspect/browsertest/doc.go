// Package browsertest tests the inspector's page in Chromium. It is a module of
// its own, so that the driver stays out of the library's go.mod.
//
//	go test -C editor/inspect/browsertest [-screenshots DIR]
package browsertest
