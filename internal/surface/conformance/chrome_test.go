package conformance_test

import (
	"os"
	"testing"

	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/surface/conformance"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestChrome(t *testing.T) {
	browser, err := chrome.Launch(t.Context(), chrome.Options{Path: testkit.Browser(t, false), Env: os.Environ(), Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	page, err := browser.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	conformance.Run(t, conformance.Web(t, page))
}
