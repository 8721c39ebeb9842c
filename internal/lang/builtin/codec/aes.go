package codec

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// withAES binds a function whose transform works in place. Both pad as PKCS #7 does.
func withAES(transform func(block cipher.Block, data []byte) ([]byte, bool)) fn.Binder {
	blockOrNil := func(key string) (cipher.Block, error) {
		block, _ := aes.NewCipher([]byte(key))
		return block, nil
	}
	return fn.Takes(param.Bytes, param.Bytes).Returns(types.Binary, fn.WithPattern(1, blockOrNil, func(r *fn.Row, block cipher.Block) {
		if block == nil {
			r.SetNull()
			return
		}
		result, ok := transform(block, append(r.Buffer(), r.Bytes(0)...))
		r.SetBuffer(result)
		if !ok {
			r.SetNull()
		}
	}))
}

func encryptBlocks(block cipher.Block, data []byte) ([]byte, bool) {
	padding := aes.BlockSize - len(data)%aes.BlockSize
	data = append(data, bytes.Repeat([]byte{byte(padding)}, padding)...)
	for rest := data; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Encrypt(rest, rest)
	}
	return data, true
}

func decryptBlocks(block cipher.Block, data []byte) ([]byte, bool) {
	if len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return data, len(data) == 0
	}
	for rest := data; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Decrypt(rest, rest)
	}
	padding := data[len(data)-1]
	plain, padded := bytes.CutSuffix(data, bytes.Repeat([]byte{padding}, int(padding)))
	return plain, padded && padding > 0 && padding <= aes.BlockSize
}
