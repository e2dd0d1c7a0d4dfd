package api

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrNoService means that no service is running, and the call does not start one.
var ErrNoService = errors.New("the service is not running")

// A Client reaches the service of one home.
type Client struct {
	Home   string
	Caller Caller
	// Executable is the errand that is started as the service; by default this one.
	Executable string
}

// NewClient is a client with this process's home, folder and environment.
func NewClient() (*Client, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	folder, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used: %w", err)
	}
	return &Client{Home: home, Caller: Caller{Folder: folder, Env: os.Environ()}}, nil
}

// Follow runs or resumes a task, and returns its result at its next stop. Watch may be nil.
// Cancelling ctx pauses the task. If the service dies under it, a new one is asked what the journal says.
func (c *Client) Follow(ctx context.Context, work Work, watch func(Progress)) (Result, error) {
	return c.follow(ctx, work, "", watch)
}

// Status returns a task's result as it stands.
func (c *Client) Status(ctx context.Context, id string) (Result, error) {
	return CallStatus.Do(ctx, c, Task{id})
}

func (c *Client) follow(ctx context.Context, work Work, lane string, watch func(Progress)) (Result, error) {
	id := work.Task()
	result, err := work.send(ctx, c, lane, func(p Progress) {
		if id = cmp.Or(p.TaskID, id); watch != nil {
			watch(p)
		}
	})
	if errors.Is(err, errUnanswered) && id != "" {
		return c.Status(ctx, id)
	}
	return result, err
}

const startTime = 20 * time.Second

// connect returns a connection on which a service of this build, or a newer one, has greeted.
func (c *Client) connect(ctx context.Context, reach reach) (net.Conn, *json.Decoder, error) {
	passive := reach == onlyRunning
	for deadline := time.Now().Add(startTime); ; {
		conn, replies, greeting, err := c.dial()
		ours := ThisBuild()
		switch {
		case err == nil && (passive || c.Executable != "" || greeting.Build.ID == ours.ID || greeting.Build.Time >= ours.Time):
			return conn, replies, nil
		case err == nil:
			conn.Close()
			var busy *Refusal
			if _, err := CallRetire.Do(ctx, c, None{}); errors.As(err, &busy) {
				return nil, nil, &Refusal{fmt.Sprintf("an older errand (process %d) is still at work: %s; wait for it, or end it with `errand stop`", greeting.PID, busy.Message)}
			}
		case passive:
			return nil, nil, ErrNoService
		default:
			if err := c.startService(ctx); err != nil {
				return nil, nil, err
			}
		}
		if time.Now().After(deadline) || ctx.Err() != nil {
			return nil, nil, fmt.Errorf("the service for %s does not answer; end its process, and try again", c.Home)
		}
	}
}

func (c *Client) dial() (conn net.Conn, replies *json.Decoder, greeting Greeting, err error) {
	address, err := os.ReadFile(AddressFile(c.Home))
	if err == nil {
		conn, err = net.DialTimeout("unix", string(address), time.Second)
	}
	if err != nil {
		return nil, nil, greeting, err
	}
	replies = json.NewDecoder(bufio.NewReader(conn))
	_ = conn.SetReadDeadline(time.Now().Add(startTime))
	if err = replies.Decode(&greeting); err != nil {
		conn.Close()
		return nil, nil, greeting, err
	}
	_ = conn.SetReadDeadline(time.Time{})
	return conn, replies, greeting, nil
}

// The service prints one line when it has started: one of these, or why it cannot.
const (
	ServiceReady = "ready"
	ServiceTaken = "another service holds this home"
)

func (c *Client) startService(ctx context.Context) error {
	program := c.Executable
	if program == "" {
		var err error
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	cmd := exec.Command(program, "service")
	cmd.Env = append(Ambient(c.Caller.Env), "ERRAND_HOME="+c.Home)
	cmd.Dir = os.TempDir()
	detach(cmd)
	said, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the service: %w", err)
	}
	defer context.AfterFunc(ctx, func() { said.Close() })()
	line, _ := bufio.NewReader(said).ReadString('\n')
	said.Close()
	go func() { _ = cmd.Wait() }()
	switch line = strings.TrimSpace(line); line {
	case ServiceReady:
		return nil
	case ServiceTaken, "":
		time.Sleep(20 * time.Millisecond) // the other one is starting or leaving, and tells nobody
		return nil
	}
	return &Refusal{line}
}

var ambientNames = strings.Fields(`PATH HOME USER LOGNAME LANG LANGUAGE TZ TMPDIR TMP TEMP DISPLAY WAYLAND_DISPLAY XAUTHORITY
	DBUS_SESSION_BUS_ADDRESS LD_LIBRARY_PATH FONTCONFIG_PATH FONTCONFIG_FILE SSL_CERT_FILE SSL_CERT_DIR
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME
	APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) GOCOVERDIR GORACE ERRAND_PROFILE`)

// Ambient keeps the variables that a long-lived process needs, and so drops every secret.
func Ambient(env []string) (kept []string) {
	for _, entry := range env {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if slices.Contains(ambientNames, name) || strings.HasPrefix(name, "LC_") || strings.HasPrefix(name, "XDG_") {
			kept = append(kept, entry)
		}
	}
	return kept
}
