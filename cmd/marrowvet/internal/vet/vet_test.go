package vet

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

// The test data is inside this module, so that it imports the real packages.
const testdata = module + "cmd/marrowvet/internal/vet/testdata/"

func TestFindings(t *testing.T) {
	analysistest.Run(t, "../../../..", Analyzer, testdata+"game", testdata+"program", testdata+"clean", testdata+"ordinary", testdata+"indirect", testdata+"tested")
}

func TestFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, "../../../..", Analyzer, testdata+"fixes")
}
