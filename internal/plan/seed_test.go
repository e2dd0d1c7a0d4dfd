package plan_test

import (
	"flag"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases on every run, unless -rapid.seed says otherwise
	os.Exit(m.Run())
}
