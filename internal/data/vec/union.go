package vec

// Chosen returns the tag in row i of a union, which is not NULL, and the child that holds the value of that row.
func (v *Vector) Chosen(i int) (tag int, alternative *Vector) {
	tag = int(v.Child(0).Int64s()[i])
	return tag, v.Child(1 + tag)
}

// Choose gives row i of a union that has just been reset a tag. It returns the child in whose row i the value goes.
func (v *Vector) Choose(i, tag int) *Vector {
	v.Child(0).Int64s()[i] = int64(tag)
	for other := range v.Type.Alternatives() {
		if other != tag {
			v.Child(1 + other).SetNull(i)
		}
	}
	return v.Child(1 + tag)
}
