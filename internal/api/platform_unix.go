//go:build unix

package api

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Listen opens the service's socket, in a folder that only the user can open.
func Listen(folder string) (_ net.Listener, address string, _ error) {
	address = filepath.Join(folder, "socket")
	listener, err := net.Listen("unix", address)
	return listener, address, err
}

// Unreachable reports whether the socket's file has gone.
func Unreachable(address string) bool {
	_, err := os.Stat(address)
	return errors.Is(err, fs.ErrNotExist)
}

func dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

// detach lets the service outlive its caller's terminal and process group. Done is called once it has started.
func detach(cmd *exec.Cmd) (done func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() {}
}
