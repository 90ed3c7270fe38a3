package rows

import (
	"io"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"graftsim/protocols/event"
	"graftsim/results/trace/internal/schema"
)

const (
	batchRows = 1024
	// One row group is held in memory. Only its entry in the footer outlives it.
	groupRows = 512 * batchRows
)

// Parquet writes a Snappy-compressed Parquet file.
type Parquet struct {
	out    *parquet.GenericWriter[schema.Row]
	names  *schema.Names
	events [batchRows]event.Event // the rows point into these
	rows   [batchRows]schema.Row
	held   int
}

// NewParquet starts a file.
func NewParquet(out io.Writer, w *event.World) *Parquet {
	return &Parquet{
		names: schema.NewNames(w),
		out: parquet.NewGenericWriter[schema.Row](out,
			parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows),
			parquet.KeyValueMetadata("graftsim.format", strconv.Itoa(schema.Format))),
	}
}

// Record adds the row of e.
func (p *Parquet) Record(e *event.Event) error {
	p.events[p.held] = *e
	p.names.Fill(&p.rows[p.held], &p.events[p.held])
	if p.held++; p.held < batchRows {
		return nil
	}
	return p.flush()
}

func (p *Parquet) flush() error {
	_, err := p.out.Write(p.rows[:p.held])
	p.held = 0
	return err
}

// Close writes the last rows and the footer.
func (p *Parquet) Close() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.out.Close()
}
