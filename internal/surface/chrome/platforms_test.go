//go:build unix

package chrome

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

func TestMacEdits(t *testing.T) {
	for spelt, want := range map[string]string{
		"Meta+ArrowDown": "moveToEndOfDocument", "Meta+Shift+ArrowLeft": "moveToLeftEndOfLineAndModifySelection", "Meta+A": "selectAll", "Control+A": "selectAll",
		"Meta+Shift+Z": "redo", "Alt+Backspace": "deleteWordBackward", "Meta+Alt+C": "", "Meta+Shift+C": "", "Meta+S": "",
	} {
		if key, err := contract.ParseKey(spelt); err != nil || macEdit(key) != want {
			t.Errorf("%s is %q, %v; want %q", spelt, macEdit(key), err, want)
		}
	}
}

func TestABrowserWithoutASandboxIsExplained(t *testing.T) {
	folder := t.TempDir()
	browser := filepath.Join(folder, "browser")
	script := "#!/bin/sh\necho 'FATAL: No usable sandbox! " + strings.Repeat("More words. ", 80) + "Try --no-sandbox.' >&2\n"
	if err := os.WriteFile(browser, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Launch(t.Context(), Options{Path: browser, Scratch: folder})
	if err == nil || !strings.Contains(err.Error(), "AppArmor") || strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("got %v", err)
	}
}
