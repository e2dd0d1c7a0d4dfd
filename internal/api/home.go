package api

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// Home returns errand's state folder: ERRAND_HOME, or the platform's.
func Home() (string, error) {
	if home := os.Getenv("ERRAND_HOME"); home != "" {
		return filepath.Abs(home)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("there is no home folder (%w); set ERRAND_HOME", err)
	}
	base := filepath.Join(user, ".local", "state")
	switch {
	case runtime.GOOS == "darwin":
		base = filepath.Join(user, "Library", "Application Support")
	case runtime.GOOS == "windows" && os.Getenv("LOCALAPPDATA") != "":
		base = os.Getenv("LOCALAPPDATA")
	case filepath.IsAbs(os.Getenv("XDG_STATE_HOME")):
		base = os.Getenv("XDG_STATE_HOME")
	}
	return filepath.Join(base, "errand"), nil
}

// LockFile is locked by the running service.
func LockFile(home string) string { return filepath.Join(home, "service", "lock") }

// AddressFile holds the name of its socket or pipe.
func AddressFile(home string) string { return filepath.Join(home, "service", "address") }

// A Greeting is the first thing that the service says on a connection.
type Greeting struct {
	Build    Build `json:"build"`
	PID      int   `json:"pid"`
	Protocol int   `json:"protocol,omitempty"`
}

// Protocol grows with each release whose contracts have a key that an older service would pass over in silence.
const Protocol = 2

// A Build identifies an executable.
type Build struct {
	ID string `json:"id"`
	// Time is when it was built or installed, which orders two that differ.
	Time int64 `json:"time"`
}

// ThisBuild identifies the running executable, by a beginning that holds Go's build id.
var ThisBuild = sync.OnceValue(func() Build {
	path, _ := os.Executable()
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // still this program after an upgrade has replaced it
	}
	file, err := os.Open(path)
	if err != nil {
		return Build{ID: Version}
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.CopyN(sum, file, 32<<10)
	build := Build{ID: hex.EncodeToString(sum.Sum(nil)[:8])}
	if info, err := file.Stat(); err == nil {
		build.Time = info.ModTime().UnixNano()
	}
	return build
})
