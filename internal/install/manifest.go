package install

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	manifestName = "errand-install.json"
	// manifestVersion rises when an older errand could misread a manifest.
	// testdata keeps a sample of every version.
	manifestVersion = 1
)

// A manifest lies in a host's folder and records what errand owns there.
type manifest struct {
	Version int          `json:"version"`
	Server  serverRecord `json:"server"`
	Note    *noteRecord  `json:"note,omitempty"`
	Env     []string     `json:"env,omitempty"`
	Approve bool         `json:"approve,omitempty"`
	// Folders counts the folders that errand made, from the manifest's upwards.
	Folders int `json:"folders,omitempty"`
}

type serverRecord struct {
	Entry map[string]any `json:"entry"`
	placement
}

type noteRecord struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	placement
}

// A placement is what errand added to a file besides the part itself, so that
// removing the part restores the file byte for byte.
type placement struct {
	Created  bool `json:"created_file,omitempty"`
	Newlines int  `json:"newlines_before,omitempty"`
	// JSON only: the outer object, the mcpServers key, and the line break
	// before the brace that closes what was an empty object.
	Root    bool `json:"created_root,omitempty"`
	Servers bool `json:"created_servers,omitempty"`
	Padded  bool `json:"padded,omitempty"`
}

// A skillManifest lies beside the skill, since several hosts can share that folder.
type skillManifest struct {
	Version int      `json:"version"`
	SHA256  string   `json:"sha256"`
	Hosts   []string `json:"hosts"` // their folders
	Folders int      `json:"folders,omitempty"`
}

// load reads the manifest at path into v, if there is one.
func (p *plan) load(path string, v any) (found bool, err error) {
	f, err := p.open(path)
	if err != nil || !f.exists {
		return false, err
	}
	var head struct{ Version int }
	err = json.Unmarshal([]byte(f.text), &head)
	switch {
	case err != nil:
	case head.Version > manifestVersion:
		return false, fmt.Errorf("%s was written by a newer errand (format %d); use that errand, or upgrade this one", path, head.Version)
	case head.Version < 1:
		err = fmt.Errorf("format %d is unknown", head.Version)
	default:
		err = json.Unmarshal([]byte(f.text), v)
	}
	if err != nil {
		return false, fmt.Errorf("%s is damaged (%w); delete it and run `errand install` again", path, err)
	}
	return true, nil
}

func (p *plan) save(path string, v any) error {
	f, err := p.open(path)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return p.write(f, string(data)+"\n", addOrUpdate(f.exists), partManifest)
}

// forget deletes a manifest, and the folders made for it if they end up empty.
func (p *plan) forget(path string, folders int) error {
	f, err := p.open(path)
	if err != nil {
		return err
	}
	for dir := filepath.Dir(path); folders > 0 && dir != filepath.Dir(dir); dir, folders = filepath.Dir(dir), folders-1 {
		p.prune = append(p.prune, dir)
	}
	return p.take(f, "", true, partManifest)
}

// digest ignores line endings, which editors and Git change by themselves.
func digest(text string) string {
	sum := sha256.Sum256([]byte(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")))
	return hex.EncodeToString(sum[:])
}
