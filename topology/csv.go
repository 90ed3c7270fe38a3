package topology

import (
	"encoding/csv"
	"fmt"
	"strings"

	"graftsim/internal/table"
)

// csvColumns gives each column's meaning. The reader of tables checks the
// numeric ones, because it knows the file's decimal mark.
var csvColumns = []struct {
	table.Column
	attribute attribute
	numeric   bool
}{
	{table.Column{Name: "source", Aliases: []string{"from", "src"}}, attrSource, false},
	{table.Column{Name: "target", Aliases: []string{"to", "dst", "destination"}}, attrTarget, false},
	{table.Column{Name: "delay_ms", Aliases: []string{"latency_ms"}, Optional: true}, attrDelayMs, true},
	{table.Column{Name: "bandwidth_mbps", Optional: true}, attrMbps, true},
	{table.Column{Name: "loss", Aliases: []string{"packet_loss"}, Optional: true}, attrLoss, true},
	{table.Column{Name: "length_km", Aliases: []string{"distance_km"}, Optional: true}, attrKm, true},
	{table.Column{Name: "delay", Aliases: []string{"latency"}, Optional: true}, attrDelay, false},
	{table.Column{Name: "bandwidth", Optional: true}, attrBandwidth, false},
}

func (d *draft) readCSV(text string) error {
	var columns []table.Column
	for _, column := range csvColumns {
		columns = append(columns, column.Column)
	}
	rows, err := table.NewReader(d.path, strings.NewReader(text), columns...)
	if err != nil {
		return err
	}
	if unused := rows.Unused(); len(unused) > 0 {
		d.warnOnce(fmt.Sprintf("ignored the columns %.40q; a link's values are %s", unused[:min(len(unused), 10)], strings.Join(linkValueNames[:], ", ")))
	}
	for rows.Next() {
		var a attributes
		for i, column := range csvColumns {
			if a[column.attribute] = rows.Text(i); column.numeric && a[column.attribute] != "" {
				value, err := rows.Float(i)
				if err != nil {
					return err
				}
				a[column.attribute] = formatNumber(value)
			}
		}
		if err := d.addEdge(&a); err != nil {
			return d.at(rows.Line(), err)
		}
	}
	return rows.Err()
}

// writeCSV lists a router without links as a link to itself, which reading drops.
func (n *Network) writeCSV(w *strings.Builder) {
	rows := [][]string{append([]string{"source", "target"}, linkValueNames[:]...)}
	linked := make([]bool, len(n.Routers))
	add := func(link Link) {
		values := link.values()
		rows = append(rows, append([]string{table.Cell(n.Routers[link.A].Name), table.Cell(n.Routers[link.B].Name)}, values[:]...))
		linked[link.A], linked[link.B] = true, true
	}
	for _, link := range n.Links {
		add(link)
	}
	for router := range n.Routers {
		if !linked[router] {
			add(Link{A: router, B: router})
		}
	}
	_ = csv.NewWriter(w).WriteAll(rows) // a strings.Builder cannot fail
}
