package service

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/atomicfile"
)

// lookEvery is how often the service makes sure that it can still be reached.
const lookEvery = 500 * time.Millisecond

// A door is the socket or pipe that the service listens on, and the file that tells clients of it.
type door struct {
	home     string
	browsers *browsers
	listener net.Listener
	address  string
	// own are the files without which this is no longer the home's service.
	own map[string]fs.FileInfo
}

func openDoor(home string, b *browsers, own ...string) (_ *door, err error) {
	d := &door{home: home, browsers: b, own: map[string]fs.FileInfo{}}
	for _, path := range own {
		if d.own[path], err = os.Stat(path); err != nil {
			return nil, err
		}
	}
	return d, d.listen()
}

func (d *door) listen() (err error) {
	if d.listener, d.address, err = api.Listen(d.browsers.folder()); err != nil {
		return err
	}
	return d.announce()
}

func (d *door) announce() error {
	return atomicfile.Write(api.AddressFile(d.home), []byte(d.address), 0o600)
}

// keepOpen serves each connection, until ctx ends or the home is no longer this service's.
func (d *door) keepOpen(ctx context.Context, serve func(net.Conn)) {
	go accept(d.listener, serve)
	defer func() {
		if d.listener != nil {
			d.listener.Close()
		}
	}()
	for look := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-look:
		}
		listener := d.listener
		if !d.ownsHome() || d.mend() != nil {
			return // the next call starts a service afresh
		}
		if d.listener != listener {
			go accept(d.listener, serve)
		}
	}
}

func accept(listener net.Listener, serve func(net.Conn)) {
	for {
		if conn, err := listener.Accept(); errors.Is(err, net.ErrClosed) {
			return
		} else if err == nil {
			go serve(conn)
		} else {
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
		}
	}
}

func (d *door) ownsHome() bool {
	for path, was := range d.own {
		if now, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || (err == nil && !os.SameFile(was, now)) {
			return false
		}
	}
	return true
}

// mend makes again what has been cleaned out of the temporary folder, or deleted.
func (d *door) mend() error {
	if _, err := os.Stat(d.browsers.folder()); errors.Is(err, fs.ErrNotExist) {
		scratch, err := scratchFolder(d.home)
		if err != nil {
			return err
		}
		d.browsers.move(scratch)
	}
	if api.Unreachable(d.address) {
		d.listener.Close()
		return d.listen()
	}
	if told, _ := os.ReadFile(api.AddressFile(d.home)); string(told) != d.address {
		return d.announce()
	}
	return nil
}

// forget removes the address, unless it is by now another service's.
func (d *door) forget() error {
	if told, _ := os.ReadFile(api.AddressFile(d.home)); string(told) != d.address {
		return nil
	}
	return os.Remove(api.AddressFile(d.home))
}

// scratchFolder makes a private temporary folder, and removes the one that a killed service left.
func scratchFolder(home string) (string, error) {
	prefix, note := fmt.Sprintf("errand-%.4x-", sha256.Sum256([]byte(home))), filepath.Join(filepath.Dir(api.AddressFile(home)), "scratch")
	if old, err := os.ReadFile(note); err == nil && strings.HasPrefix(filepath.Base(string(old)), prefix) {
		_ = os.RemoveAll(string(old))
	}
	base := os.TempDir()
	// A socket's path must be short, which a home's need not be.
	if _, missing := os.Stat(base); (missing != nil || len(base) > 60) && runtime.GOOS != "windows" {
		base = "/tmp"
	}
	scratch, err := os.MkdirTemp(base, prefix)
	if err != nil {
		return "", err
	}
	return scratch, os.WriteFile(note, []byte(scratch), 0o600)
}
