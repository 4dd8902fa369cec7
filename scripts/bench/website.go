package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"time"

	"mcpgen/testdata/site"
)

// course is a file of tasks on one website.
type course struct {
	// Login has $MCPGEN_USERNAME and $MCPGEN_PASSWORD as the text of its fields.
	Login move
	Tasks []task
}

// task is one goal, as a person's moves from the home page and as mcpgen calls.
type task struct {
	Name  string
	Moves []move
	// Calls may have, as a string argument, "/regexp/": its group in the last reply.
	Calls []call
	// Expect is what the replies must hold, and Find is where a page shows it.
	Expect []string
	Find   string
}

// move is what is done on one page. Elements are patterns for a snapshot's line.
type move struct {
	Fill  []struct{ Element, Text string }
	Click string
}

// tally counts what a model would pay for a task.
type tally struct {
	*session
	turns      int
	read, last string
}

var blankPage = regexp.MustCompile(`^\((empty page|no interactive elements)\)`)

func (t *tally) do(calls ...call) (err error) {
	for _, c := range calls {
		t.last, err = t.use(c)
		// A look at a page that is still loading is repeated, and counts once.
		for waits := 0; err == nil && blankPage.MatchString(t.last) && waits < 100; waits++ {
			t.last, err = t.use(c)
		}
		if err != nil {
			return err
		}
		t.turns++
		t.read += t.last
	}
	return nil
}

// website compares a generated server with general browser servers. Starting,
// signing in and generating are not counted.
func (b *bench) website() error {
	// The sites of the other sections have no sign-in.
	defer func() { _, _ = os.Unsetenv("MCPGEN_USERNAME"), os.Unsetenv("MCPGEN_PASSWORD") }()
	if b.site == "" {
		sample := httptest.NewServer(site.New())
		defer sample.Close()
		b.site = sample.URL
		if err := errors.Join(os.Setenv("MCPGEN_USERNAME", site.Username), os.Setenv("MCPGEN_PASSWORD", site.Password)); err != nil {
			return err
		}
	}
	var c course
	text, err := os.ReadFile(b.tasks)
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return err
	}
	server, err := b.project("site", b.site, "--mode", "ui", "--profile", "standard", "--surface", "direct")
	if err != nil {
		return err
	}
	drivers, err := b.drivers()
	if err != nil {
		return err
	}
	printTable("Tasks on a website", "server", "turns", "bytes read", "ms", "memory, MB")
	ours, err := b.runCourse(driver{name: "mcpgen, built", argv: []string{server}}, c, generated)
	if err != nil {
		return err
	}
	var rows []figures
	for _, d := range drivers {
		row, err := b.runCourse(d, c, func(t *tally, k task) error { return d.walk(t, b.site, k) })
		if err != nil {
			fmt.Fprintf(os.Stderr, "left out, as it did not finish: %.300s\n", err)
			continue
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return errors.New("no peer finished the tasks")
	}
	for i, goal := range []ratio{{work: "turns", goal: 2.5}, {work: "bytes read", goal: 5}, {work: "wall time", goal: 5}, {work: "memory", goal: 10}} {
		b.ratios = append(b.ratios, ratio{"Website tasks: " + goal.work, best(rows)[i] / ours[i], goal.goal})
	}
	return nil
}

// runCourse gives the median over the tasks of each task's median.
func (b *bench) runCourse(d driver, c course, solve func(*tally, task) error) (figures, error) {
	s, err := b.connect(d.argv...)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if d.quit != nil {
		defer func() { _, _ = s.use(*d.quit) }()
	}
	warmUp := c.Tasks[0]
	if d.open != nil {
		warmUp = task{Moves: []move{c.Login}, Find: "link"}
	}
	if err := solve(&tally{session: s}, warmUp); err != nil {
		return nil, fmt.Errorf("%s, signing in: %w", d.name, err)
	}
	row, err := medians(len(c.Tasks), func(i int) (figures, error) {
		return medians(b.runs, func(int) (figures, error) {
			row, err := attempt(s, c.Tasks[i], solve)
			// A browser server can look before the next page is there. That is not held against it.
			for retries := 0; err != nil && d.open != nil && retries < 4; retries++ {
				row, err = attempt(s, c.Tasks[i], solve)
			}
			return row, err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.name, err)
	}
	printRow(d.name, row)
	return row, nil
}

func attempt(s *session, k task, solve func(*tally, task) error) (figures, error) {
	t, started := &tally{session: s}, time.Now()
	if err := solve(t, k); err != nil {
		return nil, fmt.Errorf("%s: %w", k.Name, err)
	}
	elapsed := since(started)
	for _, expected := range k.Expect {
		if !strings.Contains(t.read, expected) {
			return nil, fmt.Errorf("%s: no %q in:\n%s", k.Name, expected, t.last)
		}
	}
	return figures{float64(t.turns), float64(len(t.read)), elapsed, familyMB(s.mark)}, nil
}

// generated does a task with the tools that mcpgen made.
func generated(t *tally, k task) error {
	for _, c := range k.Calls {
		c.Arguments = maps.Clone(c.Arguments)
		for name, value := range c.Arguments {
			if text, ok := value.(string); ok && strings.HasPrefix(text, "/") {
				pattern, err := regexp.Compile(strings.Trim(text, "/"))
				if err != nil {
					return err
				}
				match := pattern.FindStringSubmatch(t.last)
				if len(match) != 2 {
					return fmt.Errorf("no %s in %s", text, t.last)
				}
				c.Arguments[name] = json.RawMessage(match[1])
			}
		}
		if err := t.do(c); err != nil {
			return err
		}
	}
	return nil
}

// walk does a task as a client that is new to the site: it looks, then acts.
func (d driver) walk(t *tally, home string, k task) error {
	if err := t.do(d.open(home)); err != nil {
		return err
	}
	for i, m := range k.Moves {
		if err := d.make(t, m, i > 0 && d.shows); err != nil {
			return err
		}
	}
	switch {
	case d.shows:
		return nil
	case d.read != nil:
		return t.do(*d.read)
	}
	return t.do(d.look(k.Find))
}

func (d driver) make(t *tally, m move, shown bool) error {
	wanted := []string{m.Click}
	for _, field := range m.Fill {
		wanted = append(wanted, field.Element)
	}
	if !shown {
		if err := t.do(d.look(strings.Join(wanted, "|"))); err != nil {
			return err
		}
	}
	var fields []filled
	for _, field := range m.Fill {
		reference, err := d.find(t.last, field.Element)
		if err != nil {
			return err
		}
		fields = append(fields, filled{reference, os.ExpandEnv(field.Text)})
	}
	button, err := d.find(t.last, m.Click)
	if err != nil {
		return err
	}
	return t.do(d.act(fields, button)...)
}
