//go:build !amd64 || purego

package rle

func unpack(dst []int64, src []byte, code int, sign sign) { unpackPortable(dst, src, code, sign) }

func decodeVersion2(dst []int64, src []byte, sign sign) (progress, error) {
	return decodeVersion2Portable(dst, src, sign)
}

func decodeVarints(dst []int64, src []byte) progress { return decodeVarintsPortable(dst, src) }
