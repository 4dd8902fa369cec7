package browser

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"mcpgen/templates/domain"
)

// serverVariable makes the test binary a server that opens a page and waits.
const serverVariable = "BROWSER_TEST_SERVE"

func actAsServer(address string) {
	b := New(domain.DefaultSettings())
	if _, err := b.Visit(context.Background(), domain.Visit{URL: address}); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	fmt.Println(local(b).profile)
	time.Sleep(time.Hour)
}

func local(b *Browser) *process {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil {
		return nil
	}
	return b.running.link.(*process)
}

// processes gives the id of each process that uses a profile.
func processes(t testing.TB, profile string) []string {
	listed, err := exec.Command("ps", "-axww", "-o", "pid=,args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for line := range strings.Lines(string(listed)) {
		if strings.Contains(line, profile) {
			ids = append(ids, strings.Fields(line)[0])
		}
	}
	return ids
}

func TestSurvivesAKilledBrowserAndClosesWhenIdle(t *testing.T) {
	b := New(domain.DefaultSettings())
	defer b.Close()
	s := newStage(t, map[string]string{"/{$}": `<button onclick="fetch('/kill', {method: 'POST'})">Go</button>`})
	s.mux.HandleFunc("/kill", func(_ http.ResponseWriter, r *http.Request) {
		_ = local(b).command.Process.Kill()
		<-r.Context().Done()
	})
	show(t, b, domain.Visit{URL: s.URL})
	first := local(b).profile

	_, err := b.Visit(t.Context(), domain.Visit{URL: s.URL, Write: true, Steps: []domain.Step{click("Go")}})
	if codeOf(err) != domain.BrowserUnavailable || !strings.Contains(err.Error(), "may have happened") || len(s.written()) != 1 {
		t.Errorf("killed in mid-call: %v after %q", err, s.written())
	}
	show(t, b, domain.Visit{URL: s.URL})
	second := local(b)
	b.visits = maxVisits
	if show(t, b, domain.Visit{URL: s.URL}); local(b) == second {
		t.Error("a worn browser was kept")
	}
	b.idle = time.Millisecond
	holds(t, show(t, b, domain.Visit{URL: s.URL}).HTML, "Go")
	eventually(t, "closing when idle", func() bool { return local(b) == nil })
	eventually(t, "the end of the killed browser's processes", func() bool { return len(processes(t, first)) == 0 })
}

func TestDoesNotOutliveAKilledServer(t *testing.T) {
	s := newStage(t, map[string]string{"/{$}": "<p>hello"})
	server := exec.Command(os.Args[0])
	server.Env = append(os.Environ(), serverVariable+"="+s.URL)
	out, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("cannot start the server: ", err)
	}
	profile, _ := bufio.NewReader(out).ReadString('\n')
	profile = strings.TrimSpace(profile)
	running := len(processes(t, profile))
	holds(t, show(t, shared, domain.Visit{URL: s.URL}).HTML, "hello") // two servers run at once
	_ = server.Process.Kill()
	_ = server.Wait()
	if running == 0 || !strings.Contains(profile, "mcp-browser-") {
		t.Fatalf("the server had no browser: %s", profile)
	}
	defer os.RemoveAll(profile)
	eventually(t, "the end of the browser's processes", func() bool { return len(processes(t, profile)) == 0 })
}

func TestPagesAreBounded(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<p id=o></p><script>o.textContent = "at " + location.pathname</script>`})
	var visits sync.WaitGroup
	for i := range 10 {
		visits.Go(func() {
			snapshot, err := shared.Visit(t.Context(), domain.Visit{Tenant: fmt.Sprint("many", i%2), URL: fmt.Sprint(s.URL, "/", i)})
			holds(t, fmt.Sprint(snapshot.HTML, err), fmt.Sprint("at /", i))
		})
	}
	visits.Wait()
	in := shared.running
	eventually(t, "the closing of extra tabs", func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		return len(in.tabs) <= maxPages && len(in.tenants) <= maxPages
	})
}

func TestRemoteBrowser(t *testing.T) {
	path, err := Find(domain.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	settings := domain.DefaultSettings()
	profile, err := os.MkdirTemp("", "remote-browser-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	remote := exec.Command(path, append(flags(profile, settings)[1:], "--remote-debugging-port=0")...)
	if err := remote.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = remote.Process.Kill(); _ = remote.Wait() }()
	eventually(t, "the remote browser's start", func() bool {
		written, _ := os.ReadFile(profile + "/DevToolsActivePort")
		port, _, ok := strings.Cut(string(written), "\n")
		settings.Browser = "http://127.0.0.1:" + port
		return ok
	})
	s := newStage(t, map[string]string{"/{$}": `<button onclick="fetch('/save', {method: 'POST'})">Go</button>`})
	reader, writer := New(settings), New(settings)
	defer writer.Close()
	show(t, reader, domain.Visit{URL: s.URL, Steps: []domain.Step{click("Go")}})
	show(t, writer, domain.Visit{URL: s.URL, Steps: []domain.Step{click("Go")}, Write: true})
	if len(s.written()) != 1 {
		t.Errorf("two users of one browser sent %q", s.written())
	}
	_ = reader.Close()
	holds(t, show(t, writer, domain.Visit{URL: s.URL}).HTML, "Go")
}
