package gateway

import (
	"testing"

	"github.com/errand-gui/errand/internal/surface/conformance"
	"github.com/errand-gui/errand/internal/surface/host"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	surface, err := host.Open(t.Context(), startApp(t, true), host.Wish{})
	if err != nil {
		t.Fatal(err)
	}
	conformance.Run(t, conformance.Web(t, surface))
}
