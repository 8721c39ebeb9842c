package pipeline

import "io"

// Local is a state for each worker, made when the worker first needs it.
type Local[T any] struct {
	states []*T
	create func() *T
}

// NewLocal makes the states of rt's workers with create.
func NewLocal[T any](rt *Runtime, create func() *T) Local[T] {
	return Local[T]{make([]*T, rt.Threads), create}
}

// Get returns a worker's state.
func (l Local[T]) Get(worker int) *T {
	if l.states[worker] == nil {
		l.states[worker] = l.create()
	}
	return l.states[worker]
}

// All lists the states that were made. No worker may be running.
func (l Local[T]) All() []*T {
	var made []*T
	for _, state := range l.states {
		if state != nil {
			made = append(made, state)
		}
	}
	return made
}

// Close closes the states that have a Close method. Their work is done by then, so a failure loses nothing.
func (l Local[T]) Close() {
	for _, state := range l.All() {
		if closer, ok := any(state).(io.Closer); ok {
			closer.Close()
		}
	}
}
