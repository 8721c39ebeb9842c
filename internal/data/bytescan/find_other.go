//go:build !amd64 || purego

package bytescan

func find(places []int32, text []byte, base int32, set *Set) int {
	return findPortable(places, text, base, set)
}
