package chrome

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
)

// Options say how to launch a browser.
type Options struct {
	Path   string
	Headed bool
	Env    []string
	// Scratch is a private folder in which the browser gets a throw-away one.
	Scratch string
	// Flags are added to the usual ones.
	Flags []string
}

// quietFlags keep the browser from calling its maker, and from slowing down or
// freezing pages that nobody looks at.
var quietFlags = []string{
	"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--no-service-autorun", "--no-pings",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
	"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-domain-reliability",
	"--disable-client-side-phishing-detection", "--disable-breakpad", "--disable-crash-reporter", "--disable-field-trial-config",
	"--disable-search-engine-choice-screen", "--metrics-recording-only", "--disable-quic",
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-back-forward-cache", "--disable-dev-shm-usage",
	"--allow-pre-commit-input", "--password-store=basic", "--use-mock-keychain", "--force-color-profile=srgb",
	"--disable-features=Translate,MediaRouter,DialMediaRouteProvider,OptimizationHints,OptimizationGuideModelDownloading," +
		"AutofillServerCommunication,NetworkTimeServiceQuerying,CertificateTransparencyComponentUpdater,InterestFeedContentSuggestions," +
		"PaintHolding,Prerender2,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,PreconnectToSearch,AimEnabled,DeferRendererTasksAfterInput," +
		// With these, each context's window draws parts of its own interface in a further renderer.
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton," +
		"SpareRendererForSitePerProcess," + // it starts a process anew whenever another context navigates
		"RenderDocument", // it builds a new frame and compositor for each page of one site
}

// Launch starts a browser on a pipe. It exits when this process does, however that happens.
func Launch(ctx context.Context, opt Options) (*Browser, error) {
	folder, err := os.MkdirTemp(opt.Scratch, "browser-")
	var args []string
	if err == nil {
		args, err = makeProfile(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the browser: %w", err)
	}
	args = append(args, quietFlags...)
	if !opt.Headed {
		args = append(args, "--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to start as root otherwise
	}
	cmd := exec.Command(opt.Path, append(args, opt.Flags...)...)
	cmd.Env = opt.Env
	said := &tail{}
	cmd.Stderr = said
	cmd.WaitDelay = 200 * time.Millisecond
	transport, err := startOnPipe(cmd)
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, fmt.Errorf("cannot start %s: %w", opt.Path, err)
	}

	b := newBrowser(cdp.New(transport), folder)
	b.visible = opt.Headed
	b.pid = cmd.Process.Pid
	b.proxies = proxyLogins(opt.Env)
	go func() {
		exited := make(chan struct{})
		go func() {
			_ = cmd.Wait()
			b.conn.Close()
			close(exited)
		}()
		<-b.conn.Closed()
		// Its profile is thrown away, so there is nothing for it to finish.
		killTree(cmd.Process)
		<-exited
		b.finish()
	}()
	if err := b.conn.Do(ctx, "", "Target.setAutoAttach", autoAttach(true, "page", serviceWorker, "shared_worker"), nil); err != nil {
		b.Close()
		if said.noSandbox.Load() {
			return nil, fmt.Errorf("%s has no usable sandbox, as this system denies it user namespaces (Ubuntu does, through AppArmor); "+
				"install Google Chrome or the system's Chromium and name it in ERRAND_BROWSER, or give this one an AppArmor profile with `userns`", opt.Path)
		}
		return nil, fmt.Errorf("%s did not start (%w): %s", opt.Path, err, said)
	}
	return b, nil
}

// startOnPipe starts the command with the two pipes that carry the protocol.
func startOnPipe(cmd *exec.Cmd) (cdp.Transport, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		ourOut.Close()
		return nil, err
	}
	defer theirOut.Close()
	transport := cdp.Pipe(ourIn, ourOut)
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe")
	if err = passPipes(cmd, theirIn, theirOut); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		transport.Close()
		return nil, err
	}
	return transport, nil
}

// A tail keeps the end of what the browser printed, to explain a failed start.
type tail struct {
	mu   sync.Mutex
	text []byte
	// noSandbox is set by a cause that a long stack follows.
	noSandbox atomic.Bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); bytes.Contains(t.text, []byte("No usable sandbox")) {
		t.noSandbox.Store(true)
	}
	t.text = t.text[max(0, len(t.text)-400):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(strings.Fields(string(t.text)), " ")
}
