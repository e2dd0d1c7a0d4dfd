package install

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Skill is the SKILL.md that teaches a host's model to write contracts.
//
//go:embed skill/SKILL.md
var Skill string

// An installedSkill is the skill's folder as found.
type installedSkill struct {
	*file
	record     skillManifest
	recordPath string
	recorded   bool
	want       string
}

func openSkill(p *plan, h host) (s installedSkill, err error) {
	s.want = h.skill()
	s.recordPath = filepath.Join(h.skillDir, "."+manifestName)
	if s.recorded, err = p.load(s.recordPath, &s.record); err != nil {
		return s, err
	}
	s.file, err = p.open(filepath.Join(h.skillDir, "SKILL.md"))
	return s, err
}

// check refuses a skill that is neither the recorded one nor the current one.
func (s installedSkill) check() error {
	switch sum := digest(s.text); {
	case !s.exists || sum == digest(s.want) || sum == s.record.SHA256:
		return nil
	case !s.recorded:
		return fmt.Errorf("%s is a skill that errand did not write; move it away and run this again", s.path)
	}
	return fmt.Errorf("%s was edited; move your version to a skill of another name, or delete it, then run this again", s.path)
}

// otherHosts lists the folders of the other hosts that still use the skill.
func (s installedSkill) otherHosts(h host) []string {
	return slices.DeleteFunc(slices.Clone(s.record.Hosts), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, h.manifestName()))
		return errors.Is(err, fs.ErrNotExist) || resolve(dir) == resolve(h.dir)
	})
}

func addSkill(p *plan, h host) error {
	s, err := openSkill(p, h)
	if err != nil {
		return err
	}
	if err := s.check(); err != nil {
		return err
	}
	if !s.recorded {
		s.record.Folders = missingFolders(h.skillDir)
	}
	s.record.Version, s.record.SHA256 = manifestVersion, digest(s.want)
	s.record.Hosts = append(s.otherHosts(h), resolve(h.dir))
	slices.Sort(s.record.Hosts)
	if digest(s.text) != s.record.SHA256 {
		if err := p.write(s.file, s.want, addOrUpdate(s.exists), partSkill); err != nil {
			return err
		}
	}
	return p.save(s.recordPath, s.record)
}

func removeSkill(p *plan, h host) error {
	s, err := openSkill(p, h)
	if err != nil || !s.recorded {
		return err
	}
	if s.record.Hosts = s.otherHosts(h); len(s.record.Hosts) > 0 {
		p.notes = append(p.notes, fmt.Sprintf("The skill in %s stays, for %s.", h.skillDir, strings.Join(s.record.Hosts, " and ")))
		return p.save(s.recordPath, s.record)
	}
	if err := s.check(); err != nil {
		return err
	}
	return errors.Join(p.take(s.file, "", true, partSkill), p.forget(s.recordPath, s.record.Folders))
}
