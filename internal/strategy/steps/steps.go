// Package steps is the strategy that does a contract's steps in order.
package steps

import (
	"context"

	"github.com/errand-gui/errand/internal/engine"
)

// A Strategy proposes the next listed step.
type Strategy struct{}

// Next implements engine.Strategy.
func (Strategy) Next(_ context.Context, scene *engine.Scene) (*engine.Move, error) {
	steps, done := scene.Steps()
	if done == len(steps) {
		return nil, nil
	}
	return &engine.Move{Step: steps[done], Label: engine.LabelOf(steps, done), Listed: true}, nil
}
