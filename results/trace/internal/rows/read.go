package rows

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"graftsim/results/trace/internal/schema"
)

const longestLine = 1 << 20

// ReadJSONL calls visit for each row. Its errors name the line.
func ReadJSONL(in io.Reader, visit func(*schema.Row) error) error {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), longestLine)
	number := 0
	for lines.Scan() {
		number++
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var row schema.Row
		err := json.Unmarshal(lines.Bytes(), &row)
		// A newer format may have changed a column's type; visit gives the better message.
		if err != nil && row.Format <= schema.Format {
			return fmt.Errorf("line %d is cut off or is not an event: %w", number, cmp.Or(lines.Err(), err))
		}
		if err := visit(&row); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number+1, err)
	}
	return nil
}

// ReadParquet calls visit for each row. Its errors name the row.
func ReadParquet(in io.ReaderAt, size int64, visit func(*schema.Row) error) (err error) {
	// The library panics on a file whose columns do not fit the row.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is not a graftsim trace: %v", cause)
		}
	}()
	file, err := parquet.OpenFile(in, size, parquet.SkipPageIndex(true))
	if err != nil {
		return fmt.Errorf("it is cut off or is not Parquet: %w", err)
	}
	reader := parquet.NewGenericReader[schema.Row](file)
	batch := make([]schema.Row, batchRows)
	for number := 0; ; {
		clear(batch)
		n, err := reader.Read(batch)
		for i := range batch[:n] {
			number++
			if err := visit(&batch[i]); err != nil {
				return fmt.Errorf("row %d: %w", number, err)
			}
		}
		if errors.Is(err, io.EOF) {
			return reader.Close()
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", number+1, err)
		}
	}
}
