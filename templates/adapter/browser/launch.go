package browser

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/launcher"

	"mcpgen/templates/domain"
)

// Find gives the path of the browser that settings choose, or the URL of a
// remote one. It never downloads anything.
func Find(settings domain.Settings) (string, error) {
	if isRemote(settings.Browser) {
		return settings.Browser, nil
	}
	if settings.Browser != "" {
		path, err := exec.LookPath(settings.Browser)
		if err != nil {
			return "", domain.Errorf(domain.BrowserUnavailable,
				"no browser at %s; set MCPGEN_BROWSER to the path of Chrome, Chromium or Edge", settings.Browser)
		}
		return path, nil
	}
	if path, found := launcher.LookPath(); found {
		return path, nil
	}
	return "", domain.Errorf(domain.BrowserUnavailable,
		"no browser found; install Chrome, Chromium or Edge, or set MCPGEN_BROWSER to its path")
}

func isRemote(browser string) bool { return strings.Contains(browser, "://") }

// link carries DevTools messages to a browser. Close ends a local browser, and
// only leaves a remote one.
type link interface {
	cdp.WebSocketable
	Close() error
}

func connect(ctx context.Context, settings domain.Settings) (link, error) {
	location, err := Find(settings)
	if err != nil {
		return nil, err
	}
	if isRemote(location) {
		return dial(ctx, location, settings.Network)
	}
	started, err := launch(location, settings)
	if err != nil {
		return nil, domain.Errorf(domain.BrowserUnavailable,
			"cannot start %s: %v; set MCPGEN_BROWSER to a working Chrome, Chromium or Edge", location, err)
	}
	return started, nil
}

// flags keep the browser from talking to anyone but the site, and from slowing
// down pages that are not in front.
func flags(profile string, settings domain.Settings) []string {
	list := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window", "--no-first-run",
		"--no-default-browser-check", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-quic", "--disable-extensions", "--disable-default-apps", "--disable-breakpad",
		"--disable-component-extensions-with-background-pages", "--disable-domain-reliability", "--no-pings",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-dev-shm-usage",
		"--disable-back-forward-cache", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,Translate,MediaRouter," +
			"OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,HttpsUpgrades,Prerender2," +
			"PasswordLeakDetection,RenderDocument,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess",
	}
	if !settings.ShowBrowser {
		list = append(list, "--headless", "--disable-gpu")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chromium refuses to sandbox itself as root
	}
	if settings.Network.Permit != nil {
		// Every request is relayed, so the browser needs no connection of its own.
		list = append(list, "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
			"--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	return list
}

// process is a local browser. It reads commands from a pipe and exits when the
// pipe closes, so it cannot outlive this program however that ends.
type process struct {
	command *exec.Cmd
	profile string
	replies *os.File
	reader  *bufio.Reader

	sending  sync.Mutex
	commands *os.File
}

func launch(path string, settings domain.Settings) (*process, error) {
	theirInput, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirInput.Close()
	replies, theirOutput, err := os.Pipe()
	if err != nil {
		commands.Close()
		return nil, err
	}
	defer theirOutput.Close()

	p := &process{commands: commands, replies: replies, reader: bufio.NewReaderSize(replies, 64<<10)}
	if p.profile, err = os.MkdirTemp("", "mcp-browser-"); err == nil {
		p.command = exec.Command(path, flags(p.profile, settings)...)
		err = startWithPipes(p.command, theirInput, theirOutput)
	}
	if err != nil {
		_ = p.Close()
		return nil, err
	}
	return p, nil
}

func (p *process) Send(message []byte) error {
	p.sending.Lock()
	defer p.sending.Unlock()
	_, err := p.commands.Write(append(message, 0))
	return err
}

func (p *process) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *process) Close() error {
	p.commands.Close()
	if p.command != nil && p.command.Process != nil {
		stuck := time.AfterFunc(3*time.Second, func() { _ = p.command.Process.Kill() })
		_ = p.command.Wait() // a crash has already been reported to the call that met it
		stuck.Stop()
	}
	p.replies.Close()
	return os.RemoveAll(p.profile)
}
