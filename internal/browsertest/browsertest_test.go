package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestErrorsAndRequestsAreNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	html := `<!doctype html><img src="absent.png"><script>console.error("logged"); throw new Error("thrown")</script>`
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		t.Fatal(err)
	}
	page := Open(t, path)
	errors := strings.Join(page.Errors(), "\n")
	for _, want := range []string{"logged", "thrown"} {
		if !strings.Contains(errors, want) {
			t.Errorf("errors lack %q:\n%s", want, errors)
		}
	}
	if requests := page.Requests(); len(requests) != 1 || !strings.HasSuffix(requests[0], "absent.png") {
		t.Errorf("requests = %q, want the image alone", requests)
	}
}
