package browser

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"mcpgen/templates/domain"
)

// listStage serves a table that a script draws, and a page for each of its rows.
func listStage(t testing.TB) *stage {
	return newStage(t, map[string]string{
		"/{$}": `<h1>Books</h1><table id=t></table><script>fetch("/data").then(r => r.json()).then(n =>
			t.innerHTML = Array.from({length: n}, (_, i) => "<tr><td><a href=/book/" + i + ">Book " + i + "</a><td>Author").join(""))</script>`,
		"/book/": `<h1>Book</h1><div id=d></div><script>fetch("/data").then(r => r.json()).then(n => d.innerHTML = "<p>" + n + " pages")</script>`,
		"/data":  "100",
	})
}

func heap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// browserMemory sums the anonymous memory of a browser's processes, in MB, which other
// browsers on the machine do not affect. It needs Linux.
func browserMemory(t testing.TB, b *Browser) (megabytes float64) {
	for _, id := range processes(t, local(b).profile) {
		rollup, _ := os.ReadFile("/proc/" + id + "/smaps_rollup")
		if _, after, ok := strings.Cut(string(rollup), "Pss_Anon:"); ok {
			kilobytes, _ := strconv.ParseFloat(strings.Fields(after)[0], 64)
			megabytes += kilobytes / 1024
		}
	}
	return megabytes
}

func TestNothingIsKeptForEachCall(t *testing.T) {
	s := listStage(t)
	kept := func(calls int) int {
		for range calls {
			holds(t, show(t, shared, domain.Visit{Tenant: "steady", URL: s.URL}).HTML, "Book 99")
		}
		in := shared.running
		in.mu.Lock()
		defer in.mu.Unlock()
		return len(in.tabs) + len(in.frames) + len(in.tenants) + len(in.foreign) + runtime.NumGoroutine()
	}
	before, heapBefore := kept(3), heap()
	if after, grown := kept(30), int64(heap()-heapBefore); after > before+15 || grown > 1<<20 {
		t.Errorf("30 calls took the count of live things from %d to %d, and added %d bytes", before, after, grown)
	}
}

// BenchmarkMemory reports memory over 1,000 calls. Run it with -benchtime 1x.
func BenchmarkMemory(b *testing.B) {
	s, browser := listStage(b), New(domain.DefaultSettings())
	defer browser.Close()
	for b.Loop() {
		for call := 1; call <= 1000; call++ {
			show(b, browser, domain.Visit{URL: s.URL})
			if call%250 == 0 {
				b.Logf("after %4d calls: heap %.1f MB, browser %.0f MB", call, float64(heap())/(1<<20), browserMemory(b, browser))
			}
		}
	}
}

// BenchmarkTask loads a list and then one of its records, both drawn by script.
// The adapter and hand-written rod take turns, so that load falls on both alike.
func BenchmarkTask(b *testing.B) {
	s := listStage(b)
	path, _ := Find(domain.Settings{})
	started := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0)
	defer started.Cleanup()
	plain := rod.New().ControlURL(started.MustLaunch()).MustConnect()
	defer plain.MustClose()
	page := plain.MustPage(s.URL).MustWaitLoad()
	show(b, shared, domain.Visit{URL: s.URL})

	var ours, byHand time.Duration
	for b.Loop() {
		began := time.Now()
		holds(b, show(b, shared, domain.Visit{URL: s.URL}).HTML, "Book 99")
		holds(b, show(b, shared, domain.Visit{URL: s.URL + "/book/99"}).HTML, "100 pages")
		ours += time.Since(began)
		time.Sleep(300 * time.Millisecond) // a model's turn, in which a browser finishes its chores

		began = time.Now()
		link := page.MustNavigate(s.URL).MustWaitLoad().MustElementR("a", "Book 99").MustProperty("href")
		holds(b, page.MustNavigate(fmt.Sprint(link)).MustWaitLoad().MustElement("#d p").MustText(), "100 pages")
		byHand += time.Since(began)
		time.Sleep(300 * time.Millisecond)
	}
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "ms/task")
	b.ReportMetric(float64(byHand.Milliseconds())/float64(b.N), "ms/task-by-hand")
	b.ReportMetric(float64(ours)/float64(byHand), "ratio")
}
