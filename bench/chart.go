package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// An image cannot tell the theme of its page, so these read on white and on black.
const ink, accent = "#77808b", "#2f81f7"

const (
	chartWidth  = 880
	panelWidth  = chartWidth / 4
	panelHeight = 130
	barHeight   = 24
)

var charted = []struct {
	measure
	title string
}{{coldWall, "Cold index"}, {warmServer, "Warm start"}, {signatureP95, "Keystroke, p95"}, {coldMemory, "Peak memory"}}

type canvas struct{ strings.Builder }

// drawChart returns an SVG of the cold index beside the peers, and of the growth with size.
func drawChart(w *workspace) string {
	var c canvas
	top := c.bars(w)
	c.heading(top, "Growth with the number of files. Both axes are logarithmic; the dashed line is growth in proportion.")
	for i, panel := range charted {
		c.text(float64(i*panelWidth), top+28, "start", ink, panel.title)
		c.curve(w.grown, panel.measure, float64(i*panelWidth)+10, top+42)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="-8 0 %[1]d %.0[2]f" font-family="sans-serif" font-size="12">`+"\n%s</svg>\n",
		chartWidth, top+panelHeight+94, &c)
}

// bars returns where the next heading goes.
func (c *canvas) bars(w *workspace) (y float64) {
	var most float64
	for _, t := range tools {
		value, _ := w.figures.value(t, coldCPU)
		most = max(most, value)
	}
	if y = 18; most == 0 {
		return y
	}
	c.heading(y, fmt.Sprintf("CPU time of a cold index of %d files", len(w.sources)))
	for _, t := range tools {
		value, measured := w.figures.value(t, coldCPU)
		if !measured {
			continue
		}
		const left, room = 80, chartWidth - 160
		colour, width := ink, room*value/most
		if y += barHeight; t == faultline {
			colour = accent
		}
		c.text(0, y, "start", ink, string(t))
		fmt.Fprintf(c, `<rect x="%d" y="%.0f" width="%.1f" height="16" rx="2" fill="%s"/>`+"\n", left, y-12, width, colour)
		c.text(left+width+6, y, "start", colour, seconds.format(value))
	}
	return y + 42
}

// curve draws a measure against the number of files, from the first point of which the dashed line rises in proportion.
func (c *canvas) curve(grown []*workspace, m measure, left, top float64) {
	var files, values []float64
	for _, w := range grown {
		if value, measured := w.figures.value(faultline, m); measured {
			files, values = append(files, float64(len(w.sources))), append(values, value)
		}
	}
	if len(files) < 2 {
		return
	}
	const width = panelWidth - 76
	span, least := math.Log(files[len(files)-1]/files[0]), slices.Min(values)
	rise := max(span+math.Log(values[0]/least), math.Log(slices.Max(values)/least))
	x := func(count float64) float64 { return left + width*math.Log(count/files[0])/span }
	y := func(value float64) float64 { return top + panelHeight*(1-math.Log(value/least)/rise) }

	axis := top + panelHeight + 26
	fmt.Fprintf(c, `<path d="M%.1f %.1fh%d" stroke="%s"/>`+"\n", left, axis, width, ink)
	fmt.Fprintf(c, `<path d="M%.1f %.1fl%d %.1f" stroke="%s" stroke-dasharray="3 4"/>`+"\n", left, y(values[0]), width, -panelHeight*span/rise, ink)
	var points []string
	for i, value := range values {
		px, py := x(files[i]), y(value)
		points = append(points, fmt.Sprintf("%.1f,%.1f", px, py))
		fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`+"\n", px, py, accent)
		c.text(px, axis+16, "middle", ink, fmt.Sprintf("%.3gk", math.Round(files[i]/1000)))
		// The table has the figures between these.
		if i == 0 || i >= len(values)-2 {
			c.text(px+4, py+16, "start", accent, m.unit().format(value))
		}
	}
	fmt.Fprintf(c, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`+"\n", strings.Join(points, " "), accent)
}

func (c *canvas) heading(y float64, text string) {
	fmt.Fprintf(c, `<text y="%.1f" fill="%s" font-size="13" font-weight="bold">%s</text>`+"\n", y, ink, html.EscapeString(text))
}

func (c *canvas) text(x, y float64, anchor, colour, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(text))
}
