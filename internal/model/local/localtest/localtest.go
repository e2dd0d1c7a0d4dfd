// Package localtest finds the local model for tests.
package localtest

import (
	"os"
	"testing"

	"github.com/errand-gui/errand/internal/model/local"
)

// Dir returns the model's folder in the user's cache. When the model is not
// there, it is pulled if CI is set; otherwise the test is skipped.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := local.Dir()
	if err != nil {
		t.Fatal(err)
	}
	if local.Installed(dir) {
		return dir
	}
	if os.Getenv("CI") == "" {
		t.Skip("the local model is not installed; run `errand model pull`, or set CI=1 to let the tests pull it")
	}
	if err := local.Pull(t.Context(), dir, local.Source{Endpoint: os.Getenv("HF_ENDPOINT")}); err != nil {
		t.Fatal(err)
	}
	return dir
}
