//go:build !marrowcheck && !race && !js

package cast_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestToAndIsAInline(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles for three platforms")
	}
	for _, platform := range []string{"linux/amd64", "linux/386", "js/wasm"} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			goos, goarch, _ := strings.Cut(platform, "/")
			build := exec.Command("go", "build", "-tags=", "-gcflags=-m", "./testdata/inline")
			build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
			report, err := build.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, report)
			}
			// For To, it is the body that all instantiations of a shape share which must inline, not only a wrapper.
			for _, callee := range []string{`cast\.To\[go\.shape`, `cast\.IsA`} {
				if !regexp.MustCompile(`inline\.go:\d+:\d+: inlining call to ` + callee).Match(report) {
					t.Errorf("no inlined call to %s in:\n%s", callee, report)
				}
			}
		})
	}
}
