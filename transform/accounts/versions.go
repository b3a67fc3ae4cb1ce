package accounts

import (
	"cmp"
	"strconv"
	"strings"
)

// compareVersions goes by the leading digits of each dotted part, then by a trailing -N.
func compareVersions(a, b string) int {
	build := func(version string) int {
		_, suffix, _ := strings.Cut(version[max(strings.LastIndexByte(version, '-'), 0):], "-")
		number, _ := strconv.Atoi(suffix)
		return number
	}
	return cmp.Or(compareParts(a, b, max(strings.Count(a, "."), strings.Count(b, "."))+1), cmp.Compare(build(a), build(b)))
}

// compareParts compares the first so many dotted parts. A part without digits is 0.
func compareParts(a, b string, count int) int {
	next := func(version *string) int {
		var part string
		part, *version, _ = strings.Cut(*version, ".")
		number, _ := strconv.Atoi(part[:len(part)-len(strings.TrimLeft(part, "0123456789"))])
		return number
	}
	for range count {
		if order := cmp.Compare(next(&a), next(&b)); order != 0 {
			return order
		}
	}
	return 0
}
