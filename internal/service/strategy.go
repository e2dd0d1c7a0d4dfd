package service

import (
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/strategy/goal"
	"github.com/errand-gui/errand/internal/strategy/steps"
)

// strategyFor lists steps, and pursues goals where a contract has them.
func strategyFor(task *engine.Task, models *model.Models) engine.Strategy {
	strategy := &goal.Strategy{Listed: steps.Strategy{}, Chooser: models.Chooser, Rule: models.Rule, Text: models.Text, FillsForms: models.Picker != nil}
	if models.Local != nil {
		strategy.Similarity = models.Local.Similarity
	}
	return replaying(task, models, strategy)
}
