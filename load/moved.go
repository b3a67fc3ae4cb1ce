// Package load has the former names of its packages' types and functions.
package load

import (
	"astore/load/encode"
	"astore/load/output"
	"astore/load/residue"
	"astore/load/store"
	"astore/load/storedir"
)

type (
	Content  = encode.Content
	Nullable = encode.Nullable
	Edition  = output.Inputs
	Files    = output.Files
	Dir      = storedir.Dir
	Lock     = storedir.Lock
	Run      = storedir.Run
	Outcome  = storedir.Outcome
	Counts   = store.Counts
	Store    = store.Store
	Result   = store.QueryResult
	Remains  = residue.Copy
)

const (
	Started   = storedir.Started
	Succeeded = storedir.Succeeded
	Failed    = storedir.Failed
)

var (
	JSON       = encode.JSON
	CountsOf   = store.CountsOf
	Open       = store.Open
	ErrNoStore = store.ErrNoStore
)

func Text[T string | []byte](text T) Content { return encode.Text(text) }

func List[T any](list []T) []T { return encode.List(list) }
