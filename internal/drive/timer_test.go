package drive

import (
	"testing"
	"time"
)

func TestAWaitIsHopelessOnlyOnAPageThatStaysIdle(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*Timer)
		want bool
	}{
		"nothing is due in the step's time": {func(t *Timer) { t.noteIdle(2 * time.Hour) }, true},
		"a timer is due in it":              {func(t *Timer) { t.noteIdle(time.Minute) }, false},
		"the page has changed":              {func(t *Timer) { t.noteIdle(0); t.noteIdle(2 * time.Hour) }, false},
		"the phase was given more time":     {func(t *Timer) { t.EndIn(time.Hour) }, false},
		"a model has taken the time":        {func(t *Timer) { t.Extend(time.Hour) }, false},
		"the step is to use all its time":   {func(t *Timer) { t.Persist() }, false},
	} {
		timer := &Timer{limit: time.Hour}
		timer.Restart()
		timer.idleSince = time.Now().Add(-time.Minute)
		if c.then(timer); timer.hopeless() != c.want {
			t.Errorf("%s: hopeless is %t", name, !c.want)
		}
	}
}
