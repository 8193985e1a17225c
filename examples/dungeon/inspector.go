package main

import "github.com/marrow/marrow/editor/inspect"

// inspectorAddress is the same in each run, so that a page left open finds the game again.
const inspectorAddress = "localhost:7070"

// serve listens at address, or on any free port if another game has that one.
func serve(inspector *inspect.Inspector, address string) (url string, err error) {
	url, err = inspector.Listen(address)
	if err != nil {
		return inspector.Listen("localhost:0")
	}
	return url, nil
}
