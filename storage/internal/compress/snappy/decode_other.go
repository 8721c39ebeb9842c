//go:build !amd64 || purego

package snappy

// Decode fills dst exactly, or reports that src is damaged.
func Decode(dst, src []byte) bool { return decodePortable(dst, src) }
