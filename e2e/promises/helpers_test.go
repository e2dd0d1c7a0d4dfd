// Package promises_test holds errand to its promises: the real binary drives
// real Chromium, and a site of the test's own says what happened.
package promises_test

import (
	"testing"
	"time"
)

// eventually waits for something that another process brings about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(60 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
