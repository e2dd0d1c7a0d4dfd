package plan

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// Settings are the contract's `browser`, with its inputs filled in.
func (p *Plan) Settings(start string) (s ui.Settings, err error) {
	b := p.Contract.Browser
	s = ui.Settings{Locale: b.Locale, Timezone: b.Timezone, ColorScheme: b.ColorScheme, Headers: map[string]string{}}
	s.Device, _ = contract.FindDevice(b.Device)
	for _, name := range slices.Sorted(maps.Keys(b.Headers)) {
		if s.Headers[name], err = p.Text(b.Headers[name]); err != nil {
			return s, err
		}
		s.Headers[name] = strings.TrimSpace(s.Headers[name]) // a token that came from a file ends in a line break
		if err := contract.CheckHeader(name, s.Headers[name]); err != nil {
			return s, stop.New(api.ValueRejected, "%s", err).WithoutDigest()
		}
	}
	if len(s.Headers) > 0 {
		if s.MaySend, err = p.headerRule(s.Headers, start); err != nil {
			return s, err
		}
	}
	if b.Trust != "" {
		if b.Trust, err = p.Text(b.Trust); err != nil {
			return s, err
		}
		if s.Trusted, err = readCertificates(p.Dir, b.Trust, p.Scope.Cap); err != nil {
			return s, stop.New(api.ValueRejected, "%s", err).WithoutDigest()
		}
	}
	return s, nil
}

// headerRule says where the headers may go: into the scope, and there only where the user's cap lets their secrets.
// It is asked under the browser's lock, while the task goes on, and so has a plan of its own.
func (p *Plan) headerRule(headers map[string]string, start string) (func(url string) (bool, string), error) {
	fixed := &Plan{Scope: p.Scope, hidden: maps.Clone(p.hidden), fromVariable: maps.Clone(p.fromVariable)}
	fixed.Contract.Inputs = p.Contract.Inputs
	values := strings.Join(slices.Collect(maps.Values(headers)), "\n")
	if address, err := policy.Resolve("", start); err == nil && fixed.Scope.Allows(address) {
		if err := fixed.AllowSecrets(values, address); err != nil {
			return nil, err
		}
	}
	allowed := map[string]bool{} // by origin
	return func(address string) (_ bool, note string) {
		if !strings.HasPrefix(address, "http") || !fixed.Scope.Allows(address) {
			return false, ""
		}
		origin := policy.Origin(address)
		if _, known := allowed[origin]; !known {
			err := fixed.AllowSecrets(values, origin)
			if allowed[origin] = err == nil; err != nil {
				note = "the headers were not sent: " + err.Error()
			}
		}
		return allowed[origin], note
	}, nil
}

const longestCertificates = 4 << 20

// readCertificates reads the file that `trust` names, in PEM or DER.
func readCertificates(dir, file string, limits policy.Cap) (certificates []*x509.Certificate, _ error) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	path, err := limits.CheckContractFile(file)
	if err != nil {
		return nil, err
	}
	var data []byte
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() <= longestCertificates {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("browser.trust cannot be read: %w", err)
	}
	certificates, _ = x509.ParseCertificates(data) // then it is not DER
	for block, rest := pem.Decode([]byte(strings.TrimPrefix(string(data), "\ufeff"))); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			certificate, bad := x509.ParseCertificate(block.Bytes)
			if err = cmp.Or(err, bad); bad == nil {
				certificates = append(certificates, certificate)
			}
		}
	}
	switch {
	case len(certificates) > 0:
		return certificates, nil
	case err != nil:
		return nil, fmt.Errorf("the certificate in %s is damaged: %w", file, err)
	}
	return nil, fmt.Errorf("browser.trust: %s holds no certificate; name the .pem or .crt file, and not the key", file)
}
