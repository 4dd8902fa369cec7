package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// execute runs a command to its end, and gives the milliseconds that it took.
func (b *bench) execute(dir string, argv ...string) (float64, error) {
	cmd := b.command(argv...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaints
	started := time.Now()
	if err := cmd.Run(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, &complaints)
	}
	return since(started), nil
}

func since(started time.Time) float64 { return time.Since(started).Seconds() * 1000 }

// procNumber reads one "name: number" line of a file under /proc, or gives 0.
func procNumber(pid int, file, name string) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file)) // the process may have ended
	match := regexp.MustCompile(`(?m)^` + name + `:\s+(\d+)`).FindSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(string(match[1]), 64) // it is all digits
	return number
}

func peakMB(pid int) float64 { return procNumber(pid, "status", "VmHWM") / 1024 }

// cpuMilliseconds adds a process's user and system time, which count in ticks of 10 ms.
func cpuMilliseconds(pid int) (float64, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system float64
	_, err = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	return (user + system) * 10, err
}

// familyMB adds the proportional memory of each process that has the mark in its
// environment, or descends from one that has. A daemon leaves its parent, and a
// browser rewrites its environment, so neither test is enough alone.
func familyMB(mark string) (total float64) {
	var marked func(pid int) bool
	marked = func(pid int) bool {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)) // another user's is not ours
		return pid > 1 && (bytes.Contains(environment, []byte(mark)) || marked(int(procNumber(pid, "status", "PPid"))))
	}
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, folder := range folders {
		if pid, err := strconv.Atoi(filepath.Base(folder)); err == nil && marked(pid) {
			total += procNumber(pid, "smaps_rollup", "Pss") / 1024
		}
	}
	return total
}
