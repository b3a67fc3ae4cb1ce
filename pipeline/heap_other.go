//go:build !linux

package pipeline

func prepareHeap() {}
