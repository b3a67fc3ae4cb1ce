//go:build !(unix && amd64 && cgo)

package multisha

// kernels gives none: ARM processors have SHA instructions, and GCC for Windows misaligns wide vectors.
func kernels() []kernel { return nil }
