package match

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Windows returns the windows that a place fits, preferring a whole title to a part of one.
func Windows(windows []ui.Window, place contract.Place) []ui.Window {
	for _, fits := range []func(title, text string) bool{Same, Contains} {
		found := slices.DeleteFunc(slices.Clone(windows), func(w ui.Window) bool {
			return !fits(w.Title, place.Window) || (place.Process != 0 && w.PID != place.Process)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
