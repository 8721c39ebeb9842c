package warehouse

import "github.com/minihive/minihive/internal/model/meta"

// BeforeStep has hook called before each step with which a write to w changes the disk.
func BeforeStep(w meta.Warehouse, hook func(name string) error) {
	w.(*Warehouse).home.journal.BeforeStep = hook
}
