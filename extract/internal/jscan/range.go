package jscan

// InRange reports whether a number from another source than JSON can be a count or a cost.
func InRange(number float64) bool { return number >= 0 && number <= maxCount }
