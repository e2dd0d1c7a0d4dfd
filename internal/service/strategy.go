package service

import (
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal"
	"github.com/errand-gui/errand/internal/strategy/replay"
)

// strategyFor lists steps, and pursues goals where a contract has them.
func strategyFor(task *engine.Task, set setting) strategy.Strategy {
	models := set.models
	usual := &goal.Strategy{Listed: strategy.Steps{}, Chooser: models.Chooser, Rule: models.Rule, Text: models.Text, FillsForms: models.Picker != nil}
	if how := task.Plan().Options.Replay; how.Strategy != "" {
		return replay.New(how.Strategy, set.evidence, usual, models.Chooser, models.Rule)
	}
	usual.Rescues = true
	return usual
}
