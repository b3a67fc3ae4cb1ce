// Package birthtime takes a path and returns the times that only some systems record.
package birthtime
