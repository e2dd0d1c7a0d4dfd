package outline

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// Window names a window, for a message.
func Window(w ui.Window) string {
	return fmt.Sprintf("%q (%s, process %d)", Clip(w.Title, 60), filepath.Base(w.Program), w.PID)
}

// Windows names some windows, for a message.
func Windows(windows []ui.Window) string {
	if len(windows) == 0 {
		return "none"
	}
	var names []string
	for _, w := range windows[:min(len(windows), 6)] {
		names = append(names, Window(w))
	}
	return strings.Join(names, ", ")
}
