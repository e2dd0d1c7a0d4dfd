//go:build !linux

package service

import (
	"context"
	"fmt"
	"runtime"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

func connectDesktop(context.Context, func(string) string, desktop.Watcher) (desktop.Platform, error) {
	system := runtime.GOOS
	if system == "darwin" {
		system = "macOS"
	}
	return nil, fmt.Errorf("errand cannot drive desktop programs on %s; give the task a URL as its start, or run it on Linux", system)
}
