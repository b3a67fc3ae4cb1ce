package extract

import "astore/extract/internal/pi"

// PiLayout says where Pi and its extensions keep their files in a home.
type PiLayout = pi.Layout

// PiLayoutOf returns the layout that is in use in a home.
func PiLayoutOf(home Home) PiLayout { return pi.LayoutOf(home) }
