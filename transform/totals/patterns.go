package totals

import "astore/transform/ledger"

// FitsProject reports whether a pattern, such as a group has, matches the project or the folder of some work.
func FitsProject(pattern string, d *ledger.Dimensions) bool { return locationOf(d).fits(pattern) }
