package document_test

import "flag"

// Property tests are repeatable. The flag -rapid.seed=0 makes them random.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
