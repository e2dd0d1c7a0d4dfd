package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Find returns the browser to launch: ERRAND_BROWSER, or the first one
// installed. A headless shell comes last, as it cannot be kept from sending a write twice.
func Find(getenv func(string) string, headed bool) (string, error) {
	if chosen := getenv("ERRAND_BROWSER"); chosen != "" {
		if path := executable(chosen, getenv); path != "" {
			return path, nil
		}
		return "", fmt.Errorf("ERRAND_BROWSER is %q, which is not a program; set it to Chrome, Chromium or Edge, or unset it", chosen)
	}
	names := installed(runtime.GOOS, getenv)
	if !headed {
		names = append(names, "chromium-headless-shell", "chrome-headless-shell")
	}
	for _, name := range names {
		if path := executable(name, getenv); path != "" {
			return path, nil
		}
	}
	return "", errors.New("no Chrome, Chromium or Edge was found; " + installHint(runtime.GOOS) + ", or set ERRAND_BROWSER to one")
}

// FindVisible is Find for a browser with a window, which also takes a display.
func FindVisible(getenv func(string) string) (string, error) {
	path, err := Find(getenv, true)
	switch {
	case err != nil:
	case runtime.GOOS == "linux" && getenv("DISPLAY") == "" && getenv("WAYLAND_DISPLAY") == "":
		err = errors.New("a visible browser (--headed, login) needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set; run errand on a desktop")
	case strings.Contains(filepath.Base(path), "headless"):
		err = errors.New("ERRAND_BROWSER is a headless shell, which has no window; unset it, or set it to a full browser")
	}
	return path, err
}

// installed lists where each platform keeps its browsers.
func installed(goos string, getenv func(string) string) []string {
	var paths []string
	switch goos {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, folder := range []string{"/Applications", filepath.Join(getenv("HOME"), "Applications")} {
				paths = append(paths, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"} {
				if folder := getenv(variable); folder != "" {
					paths = append(paths, filepath.Join(folder, program))
				}
			}
		}
	}
	return append(paths, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser",
		"microsoft-edge", "microsoft-edge-stable", "/opt/google/chrome/chrome", "/snap/bin/chromium")
}

func installHint(goos string) string {
	switch goos {
	case "darwin":
		return "install one with `brew install --cask google-chrome`"
	case "windows":
		return "install one with `winget install Google.Chrome`"
	}
	return "install one, for example with `sudo apt-get install chromium` or `sudo dnf install chromium`"
}

// executable looks on the caller's PATH, which may differ from this process's.
func executable(name string, getenv func(string) string) string {
	candidates := []string{name}
	if filepath.Base(name) == name {
		candidates = nil
		for _, folder := range filepath.SplitList(getenv("PATH")) {
			if filepath.IsAbs(folder) {
				candidates = append(candidates, filepath.Join(folder, name))
			}
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// dataFolders lists where a person's own browsers keep their profiles.
func dataFolders(getenv func(string) string) []string {
	home := getenv("HOME")
	if home == "" {
		home, _ = os.UserHomeDir()
	}
	base, names := filepath.Join(home, ".config"), []string{"google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser",
		"../.var/app/com.google.Chrome/config/google-chrome", "../.var/app/org.chromium.Chromium/config/chromium", "../snap/chromium/common/chromium"}
	switch {
	case runtime.GOOS == "darwin":
		base, names = filepath.Join(home, "Library", "Application Support"), []string{"Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"}
	case runtime.GOOS == "windows":
		base, names = getenv("LOCALAPPDATA"), []string{"Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data", "BraveSoftware/Brave-Browser/User Data"}
	case getenv("XDG_CONFIG_HOME") != "":
		base = getenv("XDG_CONFIG_HOME")
	}
	for i, name := range names {
		names[i] = filepath.Join(base, name)
	}
	return names
}
