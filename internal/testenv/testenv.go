// Package testenv finds the data and programs that some tests need from
// outside the repository.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns a path under the folder "shared" beside the checkout. It
// skips the test if nothing is there.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(checkout(t), "..", "shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs data from outside the repository: %v", err)
	}
	return path
}

// Tool returns the path of a program. If it is not installed the test is
// skipped, or fails when GRAFTSIM_REQUIRE_TOOLS is 1.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	if os.Getenv("GRAFTSIM_REQUIRE_TOOLS") == "1" {
		t.Fatalf("GRAFTSIM_REQUIRE_TOOLS is set: %v", err)
	}
	t.Skipf("needs the program %s, which is not installed", name)
	return ""
}

// startDir is noted before any test can change directory.
var startDir, errStartDir = os.Getwd()

func checkout(t testing.TB) string {
	t.Helper()
	if errStartDir != nil {
		t.Fatal(errStartDir)
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Skipf("%s is not inside a checkout", startDir)
	return ""
}
