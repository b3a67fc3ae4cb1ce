//go:build !linux && !darwin

package birthtime

import "astore/extract/record"

// BornAndChanged returns when a file was made and when its status last changed; 0 where unknown.
func BornAndChanged(string) (born, changed record.Time) { return 0, 0 }
