package drive

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// emulate gives a page the contract's `browser` settings, in place of any that an earlier task left in its session.
func emulate(ctx context.Context, d *Driver, start string) error {
	emulator, able := d.surface.(ui.Emulator)
	if !able {
		if d.Can.Desk == nil && d.plan.Contract.Browser.Emulates() {
			return stop.New(api.NotActionable, "a host's browser takes no `browser` settings; remove them, or run the contract with `errand run`").WithoutDigest()
		}
		return nil
	}
	settings, err := d.plan.Settings(start)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, AnswerTime)
	defer cancel()
	err = emulator.Emulate(ctx, settings)
	if refusal, ok := errors.AsType[*ui.Rejected](err); ok {
		return stop.New(api.ValueRejected, "the browser does not take the contract's `browser` settings (%s); mend them, and run it again", refusal.Why).WithoutDigest()
	}
	return err
}
