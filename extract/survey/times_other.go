//go:build !linux && !darwin

package survey

import "astore/extract/record"

func bornAndChanged(string) (born, changed record.Time) { return 0, 0 }
