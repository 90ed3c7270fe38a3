package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Sum identifies contents: the first 128 bits of their SHA-256, in hexadecimal.
type Sum string

func shorten(digest []byte) Sum { return Sum(hex.EncodeToString(digest[:16])) }

// SumOf returns the sum of data.
func SumOf(data []byte) Sum {
	digest := sha256.Sum256(data)
	return shorten(digest[:])
}

// SumFile returns the sum of a regular file.
func SumFile(path string) (Sum, error) { return copyFile(io.Discard, path) }

func copyFile(w io.Writer, path string) (Sum, error) {
	// Opening a pipe would block, and a device need never end.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), file); err != nil {
		return "", err
	}
	return shorten(hash.Sum(nil)), nil
}

// InputName is where a result folder keeps its copy of an input file. The base
// name stays, since it tells the file's format.
func InputName(path string, sum Sum) string {
	return Dir + "/inputs/" + string(sum) + "/" + filepath.Base(path)
}

// KeepInput copies an input file into the folder, unless it has changed since its sum was taken.
func (f Folder) KeepInput(path string, sum Sum) error {
	target := f.Path(InputName(path, sum))
	if kept, err := SumFile(target); err == nil && kept == sum {
		return nil
	}
	return f.replace(target, func(w io.Writer) error {
		copied, err := copyFile(w, path)
		if err == nil && copied != sum {
			err = fmt.Errorf("%s changed after it was read", path)
		}
		return err
	})
}
