package spill

import "fmt"

// Append writes bytes that the caller has encoded, and returns where they are.
func (d *Disk) Append(data []byte) (offset int64, err error) { return d.write(data) }

// ReadAt fills data from a place that Append has written.
func (d *Disk) ReadAt(data []byte, offset int64) error {
	if _, err := d.file.ReadAt(data, offset); err != nil {
		return fmt.Errorf("reading spilled rows back: %w", err)
	}
	return nil
}
