package build

import (
	"encoding/hex"
	"strings"

	"github.com/minihive/minihive/sql/internal/grammar"
)

// joinCharsetLiterals makes a word and a string of _UTF-8 0xC3A9, whose name the lexer has cut at its dashes.
func joinCharsetLiterals(tokens []*token, text string) []*token {
	joined := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		first := tokens[i]
		joined = append(joined, first)
		if first.kind != grammar.HiveLexerWORD || first.text[0] != '_' {
			continue
		}
		last := lastOfCharsetName(tokens, i)
		value := tokens[last+1]
		if _, isHex := hexBytes(value); isHex || value.kind == grammar.HiveLexerSTRING {
			first.text = text[first.offset:tokens[last].end()]
			value.kind = grammar.HiveLexerSTRING
			i = last
		}
	}
	return joined
}

// lastOfCharsetName finds where a name such as _ISO-8859-1 ends. Each dash has a word or number right after it.
func lastOfCharsetName(tokens []*token, first int) int {
	const mostParts = 5
	last := first
	for range mostParts {
		dash := tokens[last+1]
		if dash.kind != grammar.HiveLexerDASH || dash.offset != tokens[last].end() {
			break
		}
		part := tokens[last+2]
		if part.kind != grammar.HiveLexerWORD && part.kind != grammar.HiveLexerINTEGER || part.offset != dash.end() {
			break
		}
		last += 2
	}
	return last
}

// hexBytes reads a token such as 0xC3A9.
func hexBytes(t *token) (bytes []byte, ok bool) {
	if !strings.HasPrefix(t.text, "0x") && !strings.HasPrefix(t.text, "0X") {
		return nil, false
	}
	bytes, err := hex.DecodeString(t.text[len("0x"):])
	return bytes, err == nil
}
