package store

import (
	"fmt"
	"hash/crc32"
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
	return sumProgram(path)
})

// sumProgram uses a CRC, which is enough to tell builds apart and takes a tenth of SHA-256's time at every start.
func sumProgram(path string) (Sum, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	crc := crc32.NewIEEE()
	size, err := io.Copy(crc, file)
	return SumOf(fmt.Append(nil, size, crc.Sum32())), err
}
