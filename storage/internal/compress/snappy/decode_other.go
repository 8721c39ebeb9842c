//go:build !amd64 || purego

package snappy

// IsAccelerated reports whether a Stream is as fast as Decode.
func IsAccelerated() bool { return false }

func (c *cursor) decodeMost() bool { return c.decodeElements() }
