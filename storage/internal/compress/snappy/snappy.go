// Package snappy decodes Snappy blocks. Columns compress to very short elements, two for each integer, so that a usual
// decoder spends its time waiting to learn where the next one starts. The one for amd64 works that out ahead.
package snappy

import "github.com/klauspost/compress/s2"

// decodePortable is Decode by the library.
func decodePortable(dst, src []byte) bool {
	if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
		return false
	}
	_, err := s2.Decode(dst, src)
	return err == nil
}
