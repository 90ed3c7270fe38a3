package store

import (
	"bytes"
	"io"
	"os"
	"sync"
)

// Build identifies the running program, so that no build reuses another's runs.
var Build = sync.OnceValues(func() (Sum, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, 64<<10))
	if err != nil {
		return "", err
	}
	if id := buildID(head); id != nil {
		return SumOf(id), nil
	}
	return SumFile(path)
})

// buildID finds the id that the Go linker puts near the start of a program. Its
// last part is a hash of the program's contents. It is nil if the builder chose
// an id of their own.
func buildID(head []byte) []byte {
	const parts, partLength = 4, 20
	const length = parts*(partLength+1) - 1
	for _, marker := range []string{"Go\x00\x00", "\xff Go build ID: \""} { // an ELF note; other systems
		_, rest, _ := bytes.Cut(head, []byte(marker))
		if len(rest) >= length && rest[partLength] == '/' && bytes.Count(rest[:length], []byte("/")) == parts-1 {
			return rest[length-partLength : length]
		}
	}
	return nil
}
