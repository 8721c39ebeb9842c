package text

import (
	"context"
	"encoding/binary"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// letterCase is upper or lower.
type letterCase struct {
	firstLetter byte // of the ASCII ones that change
	ofChar      func(rune) rune
	ofText      func(string) string // for the texts whose length changes
}

func (c letterCase) binder() fn.Binder {
	return fn.Takes(param.String).Then(func(call fn.Call) (*fn.Scalar, error) {
		return call.Gives(call.Args[0].Type, fn.Stateless(c.changeAll))
	})
}

// asciiChange has, in each byte, what takes the first letter that changes to 0x80.
type asciiChange uint64

const lowBits = 0x0101010101010101

func (c *letterCase) ascii() asciiChange { return lowBits * asciiChange(utf8.RuneSelf-c.firstLetter) }

// of changes the letters among eight bytes.
func (a asciiChange) of(word uint64) uint64 {
	const letters, fromHighToCaseBit = 26, 2
	fromFirst := word&^chars.HighBits + uint64(a)
	pastLast := fromFirst - lowBits*letters
	isLetter := fromFirst &^ pastLast &^ word & chars.HighBits
	return word ^ isLetter>>fromHighToCaseBit
}

func (c letterCase) changeAll(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	ascii := c.ascii()
	texts := args[0].Strings()
	results := vec.Values[vec.View](out)
	for i, view := range texts.Views[:len(results)] {
		if isShortASCII(view) { // whose length is no letter
			results[i] = vec.View{Head: ascii.of(view.Head), Tail: ascii.of(view.Tail)}
			continue
		}
		if err := cancelledAt(ctx, view); err != nil {
			return err
		}
		text := texts.Text(i)
		if c.change(out.Room(len(text)), text) {
			results[i] = out.Keep(len(text))
		} else {
			results[i] = out.Store(out.Type.Clip(fn.AsBytes(c.ofText(text))))
		}
	}
	return nil
}

// change reports false if a character would get another length.
func (c *letterCase) change(room []byte, text string) bool {
	ascii := c.ascii()
	if len(text) < 8 {
		copy(room, text)
		binary.LittleEndian.PutUint64(room, ascii.of(binary.LittleEndian.Uint64(room)))
		return c.changeOthers(room, text)
	}
	all := chars.Word(text, len(text)-8)
	binary.LittleEndian.PutUint64(room[len(text)-8:], ascii.of(all))
	source := fn.AsBytes(text)
	target := room[:len(source):len(source)]
	for at := 0; at < len(source)-8; at += 8 {
		word := binary.LittleEndian.Uint64(source[at : at+8])
		all |= word
		binary.LittleEndian.PutUint64(target[at:at+8], ascii.of(word))
	}
	return all&chars.HighBits == 0 || c.changeOthers(room, text)
}

// changeOthers changes the characters outside ASCII.
func (c *letterCase) changeOthers(room []byte, text string) bool {
	const firstCJK, lastCJK = 0x3000, 0x9fff // which have no case
	for at, char := range text {
		if char < utf8.RuneSelf || char >= firstCJK && char <= lastCJK {
			continue
		}
		changed := c.ofChar(char)
		if char == utf8.RuneError || char == 'ß' || utf8.RuneLen(changed) != utf8.RuneLen(char) {
			return false
		}
		utf8.EncodeRune(room[at:], changed)
	}
	return true
}
