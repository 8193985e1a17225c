//go:build race

package serialize_test

func init() { raceEnabled = true }
