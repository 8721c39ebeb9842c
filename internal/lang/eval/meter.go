package eval

import "github.com/minihive/minihive/internal/data/vec"

// meter adds up the bytes that the steps of an expression produce, once someone has asked for them.
type meter struct {
	on    bool
	bytes int
}

func (m *meter) count(result *vec.Vector) {
	if m.on {
		m.bytes += result.OwnBytes()
	}
}

func (m *meter) take() int {
	bytes := m.bytes
	*m = meter{on: true}
	return bytes
}

// TakeBytes returns the size of all results, intermediate ones too, since it was last called. The first call starts the count.
func (p *Projection) TakeBytes() int { return p.meter.take() }

// TakeBytes is as for a [Projection].
func (f *Filter) TakeBytes() int { return f.meter.take() }
