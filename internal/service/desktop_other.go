//go:build !linux && !windows

package service

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

func connectDesktop(context.Context, func(string) string, desktop.Watcher) (desktop.Platform, error) {
	system := runtime.GOOS
	if system == "darwin" {
		system = "macOS"
	}
	return nil, fmt.Errorf("errand cannot drive desktop programs on %s; give the task a URL as its start, or run it on Linux or Windows", system)
}

// ShowSample is for Windows.
func ShowSample(string) error { return errors.ErrUnsupported }

func desktopTrial() (trial, error) { return trial{}, errors.ErrUnsupported }
