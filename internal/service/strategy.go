package service

import (
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/strategy/goal"
	"github.com/errand-gui/errand/internal/strategy/replay"
	"github.com/errand-gui/errand/internal/strategy/steps"
)

// strategyFor lists steps, and pursues goals where a contract has them.
func strategyFor(task *engine.Task, set setting) engine.Strategy {
	models := set.models
	strategy := &goal.Strategy{Listed: steps.Strategy{}, Chooser: models.Chooser, Rule: models.Rule, Text: models.Text, FillsForms: models.Picker != nil}
	if models.Local != nil {
		strategy.Similarity = models.Local.Similarity
	}
	if how := task.Plan().Options.Replay; how.Strategy != "" {
		return replay.New(how.Strategy, set.evidence, strategy, models.Chooser, models.Rule)
	}
	return strategy
}
