//go:build !race && !js && !386

package uobject_test

import (
	"bytes"
	"os/exec"
	"testing"
)

func TestVirtualInlinesItsLookupInAUsersPackage(t *testing.T) {
	report, err := exec.Command("go", "build", "-gcflags=-m", "./testdata/inline").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, report)
	}
	if !bytes.Contains(report, []byte("inlining call to core.(*Dispatch).Cached")) {
		t.Errorf("no inlined call to Cached in:\n%s", report)
	}
}
