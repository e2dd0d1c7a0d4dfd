package service

import (
	"errors"
	"os/exec"

	"github.com/errand-gui/errand/internal/surface/atspi"
)

var connectDesktop = atspi.Connect

// ShowSample is for Windows.
func ShowSample(string) error { return errors.ErrUnsupported }

func desktopTrial() (trial, error) {
	if _, err := exec.LookPath("zenity"); err != nil {
		return trial{}, errors.New("the self-test fills in a form of zenity's; install zenity")
	}
	const form = `exec zenity --forms --title "errand's self-test" --add-entry Name --add-entry City --add-combo Size --combo-values "Small|Large" > "$0"`
	return trial{launch: []string{"sh", "-c", form}, want: "Ada|Zürich|Large\n", steps: `
  - {fill: Name, value: Ada}
  - {type: City, value: Zürich}
  - {select: Size, value: Large}
  - screenshot: window.png
  - click: OK
success: {absent: OK}`}, nil
}
