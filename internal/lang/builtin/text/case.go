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

// changeASCII changes the letters among eight bytes.
func (c *letterCase) changeASCII(word uint64) uint64 {
	const lowBits, letters, fromHighToCaseBit = 0x0101010101010101, 26, 2
	fromFirst := word&^chars.HighBits + lowBits*uint64(utf8.RuneSelf-c.firstLetter)
	pastLast := fromFirst - lowBits*letters
	isLetter := fromFirst &^ pastLast &^ word & chars.HighBits
	return word ^ isLetter>>fromHighToCaseBit
}

func (c letterCase) changeAll(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	texts := args[0].Strings()
	results := vec.Values[vec.View](out)
	for i, view := range texts.Views[:len(results)] {
		if isShortASCII(view) { // whose length is no letter
			results[i] = vec.View{Head: c.changeASCII(view.Head), Tail: c.changeASCII(view.Tail)}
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
	if len(text) < 8 {
		copy(room, text)
		binary.LittleEndian.PutUint64(room, c.changeASCII(binary.LittleEndian.Uint64(room)))
		return c.changeOthers(room, text)
	}
	var all uint64
	for at := 0; at < len(text); at += 8 {
		at = min(at, len(text)-8)
		word := chars.Word(text, at)
		all |= word
		binary.LittleEndian.PutUint64(room[at:], c.changeASCII(word))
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
