package main

import (
	"fmt"
	"net/http/httptest"
	"time"
)

// scale runs each job at a usual size, and at ten times that.
func (b *bench) scale() error {
	mock := httptest.NewServer(mockUpstream())
	defer mock.Close()
	small, err := b.saved("small.json", spec(mock.URL, 1))
	if err != nil {
		return err
	}
	// upkeep runs a command on a project that has so many tools.
	upkeep := func(command ...string) func(int) ([]string, error) {
		return func(size int) ([]string, error) {
			dir := fmt.Sprint("kept", size)
			_, err := b.execute(b.scratch, b.path("mcpgen"), fmt.Sprintf("%s/size%d/spec.json", mock.URL, size), "--out", dir, "--force")
			return append(command, dir), err
		}
	}
	printTable("Ten times the input", "job", "ms", "ms at 10x", "growth", "MB", "MB at 10x", "growth")
	for _, job := range []struct {
		name string
		size int
		args func(size int) ([]string, error)
	}{
		{"spec to project, 1,000 operations", 1000, func(size int) ([]string, error) {
			file, err := b.saved("scale.json", spec(mock.URL, size))
			return []string{file, "--out", fmt.Sprint("scale", time.Now().UnixNano())}, err
		}},
		{"regenerate, 1,000 tools", 1000, upkeep()},
		{"check, 1,000 tools", 1000, upkeep("check")},
		{"refresh, 1,000 tools", 1000, upkeep("refresh")},
		{"eval with no model, 100 tools", 100, upkeep("eval")},
		{"HAR file to plan, 1,000 requests", 1000, func(size int) ([]string, error) {
			file, err := b.saved("scale.har", har(mock.URL, size))
			return []string{file, "--dry-run"}, err
		}},
		{"docs to plan, 45 pages", 45, func(size int) ([]string, error) {
			return []string{fmt.Sprintf("%s/%d/docs/", mock.URL, size), "--mode", "api_docs", "--no-cache", "--dry-run"}, nil
		}},
		{"website to plan, a table of 1,000 rows", 1000, func(size int) ([]string, error) {
			return []string{fmt.Sprintf("%s/size%d/crates/", mock.URL, size), "--mode", "ui", "--dry-run"}, nil
		}},
		{"one call, a reply of 10,000 rows", 10000, func(size int) ([]string, error) {
			return []string{"call", small, "list_rows", fmt.Sprint("count=", size)}, nil
		}},
	} {
		var rows []figures
		for _, size := range []int{job.size, 10 * job.size} {
			row, err := medians(b.runs, func(int) (figures, error) {
				args, err := job.args(size)
				if err != nil {
					return nil, err
				}
				return b.timeAndMemory(args)
			})
			if err != nil {
				return fmt.Errorf("%s: %w", job.name, err)
			}
			rows = append(rows, row)
		}
		usual, large := rows[0], rows[1]
		printRow(job.name, figures{usual[0], large[0], large[0] / usual[0], usual[1], large[1], large[1] / usual[1]})
	}
	return nil
}

// timeAndMemory samples the peak while the process runs, because the one that
// Linux reports at its exit is never below its parent's.
func (b *bench) timeAndMemory(args []string) (figures, error) {
	cmd, started := b.command(append([]string{b.path("mcpgen")}, args...)...), time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended, peak := make(chan error), 0.0
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			return figures{since(started), peak}, err
		case <-time.After(2 * time.Millisecond):
			peak = max(peak, peakMB(cmd.Process.Pid))
		}
	}
}
