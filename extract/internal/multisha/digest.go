package multisha

import (
	"crypto/sha256"
	"encoding"
	"encoding/binary"
	"hash"
)

// minWrite is the shortest write that is worth handing to the pool.
const minWrite = 4 << 10

type standard interface {
	hash.Hash
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Where the words and the length stand in a saved state, whose layout Go keeps between releases.
const (
	wordsAt  = len("sha\x03")
	lengthAt = wordsAt + sha256.Size + sha256.BlockSize
)

// digest is the standard one, whose state the pool moves on by whole blocks.
type digest struct {
	standard
	pool *Pool
	job  job
}

func (d *digest) Write(data []byte) (int, error) {
	hashed, err := d.writeBlocks(data[:len(data)-len(data)%sha256.BlockSize])
	if err != nil {
		return 0, err
	}
	rest, err := d.standard.Write(data[hashed:])
	return hashed + rest, err
}

// writeBlocks gives the number of bytes that the pool took.
func (d *digest) writeBlocks(blocks []byte) (int, error) {
	if len(blocks) < minWrite {
		return 0, nil
	}
	saved, err := d.MarshalBinary()
	if err != nil {
		return 0, err
	}
	length := binary.BigEndian.Uint64(saved[lengthAt:])
	if length%sha256.BlockSize != 0 {
		return 0, nil
	}
	for i := range d.job.state {
		d.job.state[i] = binary.BigEndian.Uint32(saved[wordsAt+4*i:])
	}
	d.job.data = blocks
	d.pool.jobs <- &d.job
	<-d.job.done
	hashed := len(blocks) - len(d.job.data)
	for i, word := range d.job.state {
		binary.BigEndian.PutUint32(saved[wordsAt+4*i:], word)
	}
	binary.BigEndian.PutUint64(saved[lengthAt:], length+uint64(hashed))
	return hashed, d.UnmarshalBinary(saved)
}
