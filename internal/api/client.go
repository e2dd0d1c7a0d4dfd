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

	"github.com/gofrs/flock"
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
	return CallStatus.Do(ctx, c, Task{ID: id})
}

func (c *Client) follow(ctx context.Context, work Work, lane string, watch func(Progress)) (Result, error) {
	id := work.Task()
	result, err := work.send(ctx, c, lane, func(p Progress) {
		if id = cmp.Or(p.TaskID, id); watch != nil {
			watch(p)
		}
	})
	if errors.Is(err, ErrUnanswered) && id != "" {
		return c.Status(ctx, id)
	}
	return result, err
}

const (
	// startTime is how long a service has to greet, on a machine that may be busy.
	startTime = time.Minute
	// mendTime is how long one that holds the home has to open a way in.
	mendTime = 15 * time.Second
)

// connect returns a connection on which a service that will do for the call has greeted.
func (c *Client) connect(ctx context.Context, reach reach) (net.Conn, *json.Decoder, error) {
	deadline, busy := time.Now().Add(mendTime), false
	// A slow start or retirement takes a try, and does not use the time up.
	for try := 0; ; try++ {
		conn, replies, greeting, err := c.dial(ctx)
		ours := ThisBuild()
		switch {
		case ctx.Err() != nil && err != nil:
			return nil, nil, ctx.Err()
		case err == nil && c.Executable != "" && reach != onlyRunning && greeting.Protocol < Protocol:
			conn.Close()
			return nil, nil, &Refusal{fmt.Sprintf("the errand that runs as the service (process %d) is older than this program needs; upgrade it, and run `errand stop`", greeting.PID)}
		case err == nil && (reach == onlyRunning || busy || c.Executable != "" || greeting.Build.ID == ours.ID || greeting.Build.Time >= ours.Time):
			return conn, replies, nil
		case try > 2 && time.Now().After(deadline), errors.Is(err, context.DeadlineExceeded):
			if err == nil {
				conn.Close()
				err = errors.New("it is an older errand, which does not end")
			}
			return nil, nil, fmt.Errorf("the service for %s does not answer (%w); end the process `errand service`, and try again", c.Home, err)
		case err == nil:
			conn.Close()
			refusal := c.retire(ctx)
			if busy = refusal != nil; busy && reach != anyAge {
				return nil, nil, &Refusal{fmt.Sprintf("an older errand (process %d) is still at work: %s; wait for it, or end it with `errand stop`", greeting.PID, refusal.Message)}
			}
		case reach == onlyRunning && !c.serviceHoldsHome():
			return nil, nil, ErrNoService
		case reach == onlyRunning:
			time.Sleep(retryPace)
		default:
			if err := c.startService(ctx); err != nil {
				return nil, nil, err
			}
		}
	}
}

// retryPace is for a service that is starting, leaving or mending its socket, and tells nobody.
const retryPace = 20 * time.Millisecond

// retire ends an older service, unless that is at work. Its stopped tasks go on from the journal.
func (c *Client) retire(ctx context.Context) *Refusal {
	_, err := CallRetire.Do(ctx, c, None{})
	refusal, _ := errors.AsType[*Refusal](err)
	// The first release refused for a stopped task too.
	if refusal != nil && strings.HasPrefix(refusal.Message, "it has 0 running") {
		_, _ = CallStop.Do(ctx, c, None{}) // the next greeting tells
		return nil
	}
	return refusal
}

func (c *Client) serviceHoldsHome() bool {
	lock := flock.New(LockFile(c.Home), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (c *Client) dial(ctx context.Context) (conn net.Conn, replies *json.Decoder, greeting Greeting, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	address, err := os.ReadFile(AddressFile(c.Home))
	if err == nil {
		conn, err = dial(ctx, string(address))
	}
	if err != nil {
		return nil, nil, greeting, err
	}
	replies = json.NewDecoder(bufio.NewReader(conn))
	inTime := context.AfterFunc(ctx, func() { conn.Close() })
	if err = replies.Decode(&greeting); !inTime() || err != nil {
		conn.Close()
		return nil, nil, greeting, cmp.Or(ctx.Err(), err)
	}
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
	defer detach(cmd)()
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
		time.Sleep(retryPace)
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
