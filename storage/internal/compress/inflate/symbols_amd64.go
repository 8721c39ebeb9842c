//go:build !purego

package inflate

import "golang.org/x/sys/cpu"

// decodeWithBMI2 is decodePortably. It may go a few symbols further.
//
//go:noescape
func decodeWithBMI2(d *Decoder) outcome

func (d *Decoder) decodeSymbols() outcome {
	if cpu.X86.HasBMI2 {
		return decodeWithBMI2(d)
	}
	return d.decodePortably()
}
