// Package machine says how busy this computer is, so that a wait can allow for it.
package machine

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

// mostSlowness keeps a page that never answers from being waited for too long.
const mostSlowness = 6

// Stretch returns the time that work which gets the limit on an idle machine needs now. Only Linux tells its load.
func Stretch(limit time.Duration) time.Duration {
	load, _ := os.ReadFile("/proc/loadavg") // then it counts as idle
	return limit * time.Duration(slowness(string(load), runtime.NumCPU()))
}

// slowness is half the number of processes for each core, as a task spends part of its time waiting anyway.
func slowness(loadavg string, cores int) int {
	var lastMinute, longer float64
	var running int
	_, _ = fmt.Sscanf(loadavg, "%f %f %f %d/", &lastMinute, &longer, &longer, &running)
	// The average lags behind a build that has just begun.
	return min(max(1, max(int(lastMinute), running)/cores/2), mostSlowness)
}
