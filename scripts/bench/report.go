package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
)

// figures are one run's measurements, in the order of a table's columns.
type figures []float64

// ratio is how many times better mcpgen did than the best peer.
type ratio struct {
	work           string
	measured, goal float64
}

// medians repeats a measurement, and gives each column's median.
func medians(runs int, measure func(run int) (figures, error)) (figures, error) {
	var rows []figures
	for run := range runs {
		row, err := measure(run)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return byColumn(rows, func(sorted []float64) float64 { return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2 }), nil
}

// best takes the lowest of each column, whichever peer it belongs to.
func best(rows []figures) figures {
	return byColumn(rows, func(sorted []float64) float64 { return sorted[0] })
}

func byColumn(rows []figures, pick func(sorted []float64) float64) figures {
	picked := make(figures, len(rows[0]))
	for i := range picked {
		var column []float64
		for _, row := range rows {
			column = append(column, row[i])
		}
		slices.Sort(column)
		picked[i] = pick(column)
	}
	return picked
}

func printTable(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n| %s |\n|---%s|\n", title, strings.Join(columns, " | "), strings.Repeat("|--:", len(columns)-1))
}

func printRow(name string, row figures) {
	for _, value := range row {
		name += " | " + rounded(value)
	}
	fmt.Println("|", name, "|")
}

func rounded(value float64) string {
	if value >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func printRatios(ratios []ratio) {
	printTable("Times better than the best peer", "work", "measured", "goal")
	for _, r := range ratios {
		printRow(r.work, figures{r.measured, r.goal})
	}
}

// drawRatios makes a bar chart on a logarithmic scale, with a tick at each goal.
func drawRatios(ratios []ratio) []byte {
	const left, pitch = 350, 26
	width := func(times float64) float64 { return max(190*math.Log10(times), 1) }
	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="780" height="%d" font-family="sans-serif" font-size="13">`+"\n", 48+pitch*len(ratios))
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	svg.WriteString(`<text x="10" y="22" font-weight="bold">Times better than the best peer (logarithmic; the tick is the goal)</text>` + "\n")
	for i, r := range ratios {
		y := 38 + pitch*i
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+13, html.EscapeString(r.work))
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.0f" height="17" fill="#5b9bd5"/>`, left, y, width(r.measured))
		fmt.Fprintf(&svg, `<rect x="%.0f" y="%d" width="2" height="21"/>`, left+width(r.goal), y-2)
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d">%.1fx</text>`+"\n", left+8+width(max(r.measured, r.goal)), y+13, r.measured)
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}
