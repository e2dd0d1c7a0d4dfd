package machine

import "testing"

func TestSlowness(t *testing.T) {
	for loadavg, want := range map[string]int{
		"": 1, "0.20 0.10 0.05 1/300 77": 1, "5.00 1.00 0.50 3/300 77": 1, "16.40 9.00 3.00 2/300 77": 4, "0.90 0.20 0.10 17/300 77": 4, "99.00 99.00 99.00 99/300 77": 6,
	} {
		if got := slowness(loadavg, 2); got != want {
			t.Errorf("%q on two cores is %d times as slow, want %d", loadavg, got, want)
		}
	}
}
