package topology

import (
	"cmp"
	"fmt"
	"html"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"graftsim/internal/units"
)

// Drawing says what Draw shows besides routers and links. All of it is optional.
type Drawing struct {
	Title   string               // for screen readers
	Load    []float64            // of each link, 0 or more; shown by width and colour
	Caption string               // of the legend of loads, such as "bytes on each link"
	Format  func(float64) string // writes a load; the default takes it as bytes
}

// Sizes in the drawing, in pixels.
const (
	svgWidth, svgMargin  = 900, 50
	svgLegend            = 50
	fontSize, glyphWidth = 11, 6
)

// Past this many routers and links, tooltips would be most of the file.
const maxTooltips = 3000

// loadColours run from light to dark, so they read in grey and with any
// colour vision. They are ColorBrewer's YlGnBu.
var loadColours = [...]string{"#7fcdbb", "#41b6c4", "#1d91c0", "#225ea8", "#0c2c84"}

const plainStroke = `stroke="#b4bac2" stroke-width="1"`

// Draw writes the network as one SVG element, fit for a file or an HTML page.
func (n *Network) Draw(w io.Writer, d Drawing) error {
	if d.Load != nil && len(d.Load) != len(n.Links) {
		return fmt.Errorf("drawing %d links with %d loads", len(n.Links), len(d.Load))
	}
	var text strings.Builder
	n.writeSVG(&text, d)
	_, err := io.WriteString(w, text.String())
	return err
}

type picture struct {
	*Network
	Drawing
	w       *strings.Builder
	at      []Position // pixels, with Y growing downwards
	height  float64    // without the legend
	highest float64    // load
}

func (n *Network) writeSVG(w *strings.Builder, d Drawing) {
	p := &picture{Network: n, Drawing: d, w: w, at: n.Layout()}
	if p.Format == nil {
		p.Format = units.FormatBytes
	}
	p.scale()
	height := p.height
	if len(d.Load) > 0 {
		p.highest, height = slices.Max(d.Load), height+svgLegend
	}
	title := cmp.Or(d.Title, counted(len(n.Routers), "router")+" and "+counted(len(n.Links), "link"))
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" role="img" aria-label="%s" font-family="sans-serif" font-size="%d" fill="#1f2933">`+"\n",
		svgWidth, height, svgText(title), fontSize)
	w.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	p.links()
	p.routers()
	p.labels()
	if len(d.Load) > 0 {
		p.legend()
	}
	w.WriteString("</svg>\n")
}

func svgText(text string) string { return html.EscapeString(cleanName(text)) }

// scale turns the layout into pixels: as wide as fits, and no taller than it must be.
func (p *picture) scale() {
	const tallest = 640
	top := 0.5
	for _, at := range p.at {
		top = max(top, at.Y)
	}
	span := 2*top - 1
	side := min(svgWidth-2*svgMargin, tallest/max(span, 1e-9))
	for i, at := range p.at {
		p.at[i] = Position{svgWidth/2 + (at.X-0.5)*side, svgMargin/2 + (top-at.Y)*side}
	}
	p.height = span*side + svgMargin
}

// class returns 0 for no load, else the fifth of the highest load that a link is in.
func (p *picture) class(link int) int {
	if !(p.highest > 0 && p.Load[link] > 0) {
		return 0
	}
	return max(1, int(math.Ceil(p.Load[link]/p.highest*float64(len(loadColours)))))
}

func stroke(class int) string {
	if class == 0 {
		return plainStroke
	}
	return fmt.Sprintf(`stroke="%s" stroke-width="%.1f"`, loadColours[class-1], 0.5+1.2*float64(class))
}

// links draws the busiest last, so that they lie on top.
func (p *picture) links() {
	for class := range len(loadColours) + 1 {
		fmt.Fprintf(p.w, `<g %s stroke-linecap="round">`+"\n", stroke(class))
		for i, link := range p.Links {
			if p.class(i) != class {
				continue
			}
			a, b := p.at[link.A], p.at[link.B]
			fmt.Fprintf(p.w, `<path d="M%.1f %.1fL%.1f %.1f"`, a.X, a.Y, b.X, b.Y)
			tip := p.Routers[link.A].Name + " – " + p.Routers[link.B].Name
			if p.Load != nil {
				tip += ": " + p.Format(p.Load[i])
			}
			p.endShape("path", tip)
		}
		p.w.WriteString("</g>\n")
	}
}

func (p *picture) endShape(element, tooltip string) {
	if len(p.Routers)+len(p.Links) > maxTooltips {
		p.w.WriteString("/>\n")
		return
	}
	fmt.Fprintf(p.w, "><title>%s</title></%s>\n", svgText(tooltip), element)
}

// routers draws a hollow dot where a map does not say where a router is.
func (p *picture) routers() {
	radius := min(max(30/math.Sqrt(float64(len(p.Routers))), 1), 4)
	for i, router := range p.Routers {
		fmt.Fprintf(p.w, `<circle cx="%.1f" cy="%.1f" r="%.1f"`, p.at[i].X, p.at[i].Y, radius)
		if p.Geographic && !router.Placed {
			p.w.WriteString(` fill="#fff" stroke="#1f2933"`)
		}
		p.endShape("circle", router.Name)
	}
}

// labels names each router whose name covers no other name and no router.
func (p *picture) labels() {
	const maxLabelled, maxLetters = 200, 24
	if len(p.Routers) > maxLabelled {
		return
	}
	var taken []image.Rectangle
	for _, at := range p.at {
		taken = append(taken, image.Rect(-3, -3, 3, 3).Add(image.Pt(int(at.X), int(at.Y))))
	}
	p.w.WriteString(`<g stroke="#fff" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke">` + "\n")
	for i, router := range p.Routers {
		name := []rune(router.Name)
		if len(name) > maxLetters {
			name = append(name[:maxLetters-1], '…')
		}
		width := glyphWidth*len(name) + 3
		for _, corner := range []image.Point{{6, -6}, {-width - 6, -6}, {-width / 2, -17}, {-width / 2, 6}} {
			box := image.Rect(0, 0, width, fontSize).Add(corner).Add(image.Pt(int(p.at[i].X), int(p.at[i].Y)))
			if box.Min.X >= 0 && box.Max.X <= svgWidth && !slices.ContainsFunc(taken, box.Overlaps) {
				taken = append(taken, box)
				fmt.Fprintf(p.w, `<text x="%d" y="%d">%s</text>`+"\n", box.Min.X, box.Max.Y-1, svgText(string(name)))
				break
			}
		}
	}
	p.w.WriteString("</g>\n")
}

func (p *picture) legend() {
	const pitch = (svgWidth - 2*svgMargin) / (len(loadColours) + 1)
	y := int(p.height) + 32
	fmt.Fprintf(p.w, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", svgMargin, y-16, svgText(cmp.Or(p.Caption, "Load")))
	for class := range len(loadColours) + 1 {
		label := "none"
		if class > 0 {
			if !(p.highest > 0) {
				break
			}
			label = "up to " + p.Format(p.highest*float64(class)/float64(len(loadColours)))
		}
		x := svgMargin + class*pitch
		fmt.Fprintf(p.w, `<path d="M%d %dh24" %s/><text x="%d" y="%d">%s</text>`+"\n", x, y, stroke(class), x+30, y+4, svgText(label))
	}
}
