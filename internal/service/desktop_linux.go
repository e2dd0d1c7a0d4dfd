package service

import "github.com/errand-gui/errand/internal/surface/atspi"

var connectDesktop = atspi.Connect
