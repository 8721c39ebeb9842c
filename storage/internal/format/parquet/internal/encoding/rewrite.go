package encoding

import "slices"

// Bits appends to dst at most limit packed booleans, as a byte each.
func Bits(dst, data []byte, limit int) []byte {
	for i := range min(limit, 8*len(data)) {
		dst = append(dst, data[i/8]>>(i%8)&1)
	}
	return dst
}

// Runs is Bits for booleans in the hybrid encoding. It goes on for as long as they can be decoded.
func Runs(dst, data []byte, limit int) []byte {
	h := Hybrid{data: data, width: 1, bound: 2}
	for limit > 0 {
		n, err := h.step(limit)
		if err != nil {
			break
		}
		if h.packed != nil {
			dst = Bits(dst, h.packed, n)
		} else {
			dst = slices.Grow(dst, n)[:len(dst)+n]
			repeat(dst[len(dst)-n:], uint8(h.value))
		}
		limit -= n
		h.at = h.length
	}
	return dst
}
