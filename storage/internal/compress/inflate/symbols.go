package inflate

// outcome is why the decoding of symbols has stopped.
type outcome int

const (
	limitReached outcome = iota // of the input or the output
	blockEnded
	invalidSymbol
)

// chunkBytes is how much of a match is copied at a time.
const chunkBytes = 16

// decodePortably decodes symbols for as long as the input and the output are within their limits.
func (d *Decoder) decodePortably() outcome {
	in := d.buffer[:cap(d.buffer)]
	position := d.position
	inputLimit := d.limit
	out := d.output[:cap(d.output)]
	written := len(d.output)
	outputLimit := d.outputLimit()
	result := limitReached
	for position>>3 <= inputLimit && written <= outputLimit {
		next := bitsAt(in, position) // which holds the longest match
		e := d.literals.lookUp(next)
		position += e.bits()
		if e&literalFlag != 0 {
			out[written] = byte(e.value())
			written++
			continue
		}
		if e&stopFlag != 0 {
			result = outcomeOf(e)
			break
		}
		length := e.number(next)
		next >>= e & 63
		e = d.distances.lookUp(next)
		position += e.bits()
		from := written - e.number(next)
		if e&stopFlag != 0 || from < 0 {
			result = invalidSymbol
			break
		}
		end := written + length
		for written-from < chunkBytes && written < end { // each copy doubles what repeats
			written += copy(out[written:], out[from:written])
		}
		for ; written < end; written += chunkBytes {
			*(*[chunkBytes]byte)(out[written:]) = [chunkBytes]byte(out[from:])
			from += chunkBytes
		}
		written = end
	}
	d.position = position
	d.output = out[:written]
	return result
}

func outcomeOf(stop entry) outcome {
	if stop.value() == endSymbol {
		return blockEnded
	}
	return invalidSymbol
}
