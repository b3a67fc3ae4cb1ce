package parsetest

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"astore/extract/record"
)

// Expect fails the test if two values differ.
func Expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// DetailValues lists what the details say, in order.
func (r *Result) DetailValues() []record.DetailValues {
	var values []record.DetailValues
	for _, detail := range r.Details {
		values = append(values, detail.DetailValues)
	}
	return values
}
