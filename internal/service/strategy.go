package service

import (
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/strategy/steps"
)

func strategyFor(*engine.Task, *model.Models) engine.Strategy { return steps.Strategy{} }
