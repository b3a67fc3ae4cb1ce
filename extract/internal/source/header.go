package source

import "bytes"

// Headed is a LineParser whose session is named by a header. A few rows that stand ahead of the
// header wait for it, and are applied after it.
type Headed interface {
	// IsHeader reports whether the row that was last scanned names the session.
	IsHeader() bool
}

// Past these bounds the header is taken to be lost.
const (
	maxEarlyRows     = 8
	maxEarlyRowBytes = 1 << 20
)

// apply hands on the piece that was last scanned, unless it has to wait for the header.
func (r *rowReader) apply(row piece) {
	if r.sink.Session.Identity != "" {
		r.applyScanned(row)
		return
	}
	switch headed, isHeaded := r.parser.(Headed); {
	case !isHeaded || headed.IsHeader():
		r.applyScanned(row)
		r.applyEarly()
	case len(r.early) < maxEarlyRows && len(row.text) <= maxEarlyRowBytes:
		row.text = bytes.Clone(row.text)
		r.early = append(r.early, row)
	default:
		r.early = append(r.early, row)
		r.applyEarly()
	}
}

func (r *rowReader) applyEarly() {
	for _, row := range r.early {
		_, _ = r.scan(row.text) // It was valid before.
		r.applyScanned(row)
	}
	r.early = nil
}
