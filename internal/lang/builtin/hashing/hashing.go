// Package hashing holds the digests, and the hashes by which Hive puts rows into buckets.
package hashing

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:   "hash",
		ID:     fn.Hash,
		Doc:    "hash(a, ...) is Hive's hash of values of any type, as an INT. Tables of bucketing version 1 use it.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Returns(types.Int, hashArguments(Version1)),
	}, {
		Name:   "murmur_hash",
		ID:     fn.MurmurHash,
		Doc:    "murmur_hash(a, ...) is the hash that tables of bucketing version 2 use, as those of Hive 3 and later do.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Returns(types.Int, hashArguments(Version2)),
	}, {
		Name:   "crc32",
		ID:     fn.Crc32,
		Doc:    "crc32(s) is the CRC-32 checksum of a string or binary.",
		Scalar: fn.Takes(param.Bytes).Returns(types.BigInt, fn.EachRow(func(r *fn.Row) { r.SetInt(int64(crc32.ChecksumIEEE(r.Bytes(0)))) })),
	}, {
		Name:   "md5",
		ID:     fn.Md5,
		Doc:    "md5(s) is the MD5 digest of a string or binary, in hexadecimal.",
		Scalar: fn.Takes(param.Bytes).Returns(types.String, newMD5Kernels),
	}, {
		Name:    "sha1",
		ID:      fn.Sha1,
		Aliases: []string{"sha"},
		Doc:     "sha1(s) is the SHA-1 digest of a string or binary, in hexadecimal.",
		Scalar:  fn.Takes(param.Bytes).Returns(types.String, digest(sha1.New)),
	}, {
		Name:   "sha2",
		Doc:    "sha2(s, bits) is the SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal. Other sizes give NULL.",
		Scalar: fn.Takes(param.Bytes, param.Int).Then(bindSHA2),
	}}
}

func digest(newHash func() hash.Hash) fn.Code {
	return fn.EachRowWith(func() func(*fn.Row) {
		state := newHash()
		var sum []byte
		return func(r *fn.Row) {
			state.Reset()
			state.Write(r.Bytes(0))
			sum = state.Sum(sum[:0])
			r.SetBuffer(hex.AppendEncode(r.Buffer(), sum))
		}
	})
}

func bindSHA2(call fn.Call) (*fn.Scalar, error) {
	bits := call.Args[1].Constant
	if bits == nil {
		return nil, call.Errorf("wants the number of bits to be a constant")
	}
	switch bits.Int() {
	case 224:
		return call.Gives(types.String, digest(sha256.New224))
	case 0, 256:
		return call.Gives(types.String, digest(sha256.New))
	case 384:
		return call.Gives(types.String, digest(sha512.New384))
	case 512:
		return call.Gives(types.String, digest(sha512.New))
	default:
		return call.Gives(types.String, fn.AlwaysNull)
	}
}

func hashArguments(version Version) fn.Code {
	return func(call fn.Call) (func() fn.Kernel, error) {
		return func() fn.Kernel {
			hasher := &Hasher{Version: version, Zone: call.Context.Zone}
			var hashes []int32
			return fn.KernelFunc(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
				hashes = hasher.Hash(hashes, args, out.Len())
				results := out.Int64s()
				for i, hash := range hashes {
					results[i] = int64(hash)
				}
				return nil
			})
		}, nil
	}
}
