package chrome

import (
	"os"
	"path/filepath"
)

// nowhere is on a port that the browser refuses to use, so a request for it never opens a connection.
const nowhere = "https://localhost:1"

// deadEnds are for the services that no flag switches off: the list of Google accounts, and components fetched on demand.
var deadEnds = []string{"--gaia-url=" + nowhere, "--component-updater=url-source=" + nowhere}

// preferences stop suggestions, guessed connections and dictionary downloads, and the bubbles that offer to keep what was typed.
// They make a PDF a download, as the viewer's page can be neither read nor saved.
const preferences = `{
	"search": {"suggest_enabled": false},
	"net": {"network_prediction_options": 2},
	"browser": {"enable_spellchecking": false},
	"signin": {"allowed": false, "allowed_on_next_startup": false},
	"plugins": {"always_open_pdf_externally": true},
	"credentials_enable_service": false,
	"profile": {"password_manager_leak_detection": false},
	"autofill": {"profile_enabled": false, "credit_card_enabled": false}
}`

// makeProfile makes a throw-away profile, and returns the flags that go with it.
func makeProfile(folder string) ([]string, error) {
	data := filepath.Join(folder, "profile")
	err := os.MkdirAll(filepath.Join(data, "Default"), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(data, "Default", "Preferences"), []byte(preferences), 0o600)
	}
	return append([]string{"--user-data-dir=" + data}, deadEnds...), err
}
