package source

import "io"

// lastByte is a writer that keeps only that.
type lastByte byte

func (l *lastByte) Write(data []byte) (int, error) {
	if len(data) > 0 {
		*l = lastByte(data[len(data)-1])
	}
	return len(data), nil
}

// EndsInNewline reports whether a file's content, unpacked, does.
func EndsInNewline(path string) bool {
	file, size, err := openRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	worker := NewWorker(Options{}, nil, nil)
	defer worker.Close()
	var last lastByte
	content, err := worker.unpack(path, file, size)
	if err == nil {
		_, err = io.Copy(&last, content)
	}
	return err == nil && last == '\n'
}
