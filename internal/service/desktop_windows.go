package service

import (
	"os"

	"github.com/errand-gui/errand/internal/surface/uia"
	"github.com/errand-gui/errand/internal/surface/win32/sample"
)

var connectDesktop = uia.Connect

// ShowSample is the program that the self-test drives. It writes what happens to it to a file.
func ShowSample(file string) error {
	told, err := os.Create(file)
	if err != nil {
		return err
	}
	defer told.Close()
	return sample.Show(told)
}

func desktopTrial() (trial, error) {
	self, err := os.Executable()
	return trial{launch: []string{self, "verify", SampleCommand}, want: "far\ndismiss\nright\nAda|Zürich||true|Large|7\nring\n", steps: `
  - {fill: Name, value: Ada}
  - {type: City, value: Zürich}
  - check: Gift wrap
  - {select: Size, value: Large}
  - {fill: Volume, value: 7}
  - {read: {role: table}, as: stock, expect: {text: Bolts}}
  - click: Far
  - click: Ask
  - {click: Dismiss, expect: {absent: Dismiss}}
  - right_click: Tile
  - click: Report
  - {click: Ring, expect: {text: Rang 1}}
  - screenshot: window.png
  - close_window: true
success: {absent: Ring}`}, err
}
