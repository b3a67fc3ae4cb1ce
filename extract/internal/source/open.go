package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"astore/extract/internal/jscan"
	"astore/extract/internal/jsonl"
)

const (
	// headSize is how much of a file is shown to Format.Recognises.
	headSize = 256 << 10
	// maxRatio is far above what transcripts compress by. It stops a file that unpacks without end.
	maxRatio  = 200
	maxWindow = 128 << 20
)

// ErrNotRegular is the fault of a pipe, socket or device that has the name of a source.
var ErrNotRegular = Fault{CodeNotRegular, "is not a regular file, so it was not opened"}

var (
	errEndless  = Fault{CodeTooLarge, "unpacks to far more than any transcript of its size, so the rest was not read"}
	errDocument = Fault{CodeTooLarge, "is a JSON document of more than 256 MiB"}
)

// openRegular opens a file for reading, and returns its size at that moment.
func openRegular(path string) (*os.File, int64, error) {
	// Without O_NONBLOCK, a named pipe put in the file's place would hang the run.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// unpack returns the content of a file that its name shows to be compressed.
func (w *Worker) unpack(path string, packed io.Reader, size int64) (content io.Reader, err error) {
	switch {
	case size == 0 || path == Unpacked(path):
		return packed, nil
	case strings.HasSuffix(path, ".gz"):
		content, err = gzip.NewReader(packed)
	case w.zstd == nil:
		w.zstd, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		content = w.zstd
	default:
		content, err = w.zstd, w.zstd.Reset(packed)
	}
	return &unpacker{content, jsonl.MaxRow + headSize + size*maxRatio}, unpackFault(err)
}

type unpacker struct {
	content io.Reader
	allowed int64
}

func (u *unpacker) Read(buffer []byte) (int, error) {
	count, err := u.content.Read(buffer)
	u.allowed -= int64(count)
	if u.allowed < 0 {
		return count, errEndless
	}
	return count, unpackFault(err)
}

func unpackFault(err error) error {
	var pathError *fs.PathError
	if err == nil || errors.Is(err, io.EOF) || errors.As(err, &pathError) {
		return err
	}
	return Fault{CodeBadArchive, "cannot be unpacked: " + err.Error()}
}

// Head returns the first bytes of a file's content.
func (w *Worker) Head(path string) ([]byte, error) {
	head, err := w.readAll(path, headSize, true)
	if len(head) > 0 {
		return head, nil // What is wrong further on is for the reading to report.
	}
	return nil, err
}

func (w *Worker) readAll(path string, limit int64, mayCut bool) ([]byte, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit && !mayCut {
		return nil, errDocument
	}
	content, err := w.unpack(path, file, size)
	if err != nil {
		return nil, err
	}
	if path != Unpacked(path) && !mayCut {
		// Unpacking twice costs less than a buffer that doubles its way up to the limit.
		unpacked, _ := io.Copy(io.Discard, io.LimitReader(content, limit+1)) // A fault shows again below.
		if unpacked > limit {
			return nil, errDocument
		}
		if content, err = w.unpack(path, io.NewSectionReader(file, 0, size), size); err != nil {
			return nil, err
		}
		size = unpacked
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, limit)+bytes.MinRead))
	count, err := buffer.ReadFrom(io.LimitReader(content, limit+1))
	if count > limit && !mayCut {
		return nil, errDocument
	}
	return buffer.Bytes(), err
}

// ReadWhole returns the bytes of this file or a companion, unpacked. For this file it also records
// the hash and the line count.
func (s *Sink) ReadWhole(path string) ([]byte, error) {
	data, err := s.worker.readAll(path, jsonl.MaxRow, false)
	if err == nil && path == s.Path {
		sum := sha256.Sum256(data)
		s.result.File.SHA256 = hex.EncodeToString(sum[:])
		s.result.File.Lines = int32(bytes.Count(bytes.TrimRight(data, "\n"), []byte("\n")) + min(len(data), 1))
	}
	return data, err
}

// ScanCompanion calls scan on a small JSON file beside this one, and reports whether the file was
// there and valid. A missing or empty one is no problem; any other failure is.
func (s *Sink) ScanCompanion(path string, scan func(*jscan.Scanner)) bool {
	data, err := s.ReadWhole(path)
	if data, _ = jsonl.Trim(data); err == nil && len(data) > 0 {
		var scanner jscan.Scanner
		scanner.Reset(data)
		scan(&scanner)
		if err = scanner.End(); err == nil {
			return true
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.Report(path, err)
	}
	return false
}

// FirstRows calls match on each of the first rows in the head of a JSON Lines file, until one
// matches. The last row may be cut short; match sees the fields that it has.
func FirstRows(head []byte, match func(*jscan.Scanner) bool) bool {
	const maxRows = 50
	var scanner jscan.Scanner
	seen := 0
	for line := range bytes.Lines(head) {
		if line, _ = jsonl.Trim(line); len(line) == 0 {
			continue
		}
		if scanner.Reset(line); match(&scanner) {
			return true
		}
		seen++
		if seen == maxRows {
			break
		}
	}
	return false
}

// ReadSmall returns the text of a settings file, without what editors put around it.
func ReadSmall(path string) ([]byte, error) {
	const maxSize = 16 << 20
	data, err := new(Worker).readAll(path, maxSize, false)
	data, _ = jsonl.Trim(data)
	return data, err
}
