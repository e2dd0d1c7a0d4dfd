package desktop

import (
	"os"
	"testing"
)

func TestAGuardedProgramIsKnownByItsCommandLine(t *testing.T) {
	want, _ := inspect(os.Getpid())
	if got, err := guardedProgram(os.Getpid()); err != nil || got != want.Executable {
		t.Errorf("%q, %v; want %q", got, err, want.Executable)
	}
}
