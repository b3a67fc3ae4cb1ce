package accounts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// compareVersions compares the dotted parts of two versions, and then a trailing -N.
func compareVersions(a, b string) int {
	parts := 1 + max(strings.Count(a, "."), strings.Count(b, "."))
	return cmp.Or(compareParts(a, b, parts), cmp.Compare(buildNumber(a), buildNumber(b)))
}

// compareParts compares the first so many dotted parts of two versions.
func compareParts(a, b string, count int) int {
	return slices.Compare(numbersOf(a, count), numbersOf(b, count))
}

// numbersOf returns the number that each dotted part begins with. It is 0 for a part without one.
func numbersOf(version string, count int) []int {
	numbers := make([]int, count)
	for i, part := range strings.Split(version, ".") {
		if i < count {
			afterDigits := strings.TrimLeft(part, "0123456789")
			numbers[i], _ = strconv.Atoi(strings.TrimSuffix(part, afterDigits))
		}
	}
	return numbers
}

// buildNumber returns the N of a version that ends in -N, or 0.
func buildNumber(version string) int {
	dash := strings.LastIndexByte(version, '-')
	if dash < 0 {
		return 0
	}
	number, _ := strconv.Atoi(version[dash+1:])
	return number
}
