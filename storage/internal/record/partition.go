package record

import (
	"bytes"
	"encoding/json"
)

// separator ends the location and the properties in a partition's catalog entry.
const separator = "\x00"

// EncodeEntry spells a partition as the catalog stores it: the location, then the properties, then the storage.
// Parts that are empty and last are left out. The name is in the entry's key.
func (p *Partition) EncodeEntry() ([]byte, error) {
	var parts []any
	switch {
	case p.Storage != nil:
		parts = []any{p.Properties, p.Storage}
	case len(p.Properties) > 0:
		parts = []any{p.Properties}
	}
	entry := []byte(p.Location)
	for _, part := range parts {
		text, err := json.Marshal(part)
		if err != nil {
			return nil, err
		}
		entry = append(entry, separator...)
		entry = append(entry, text...)
	}
	return entry, nil
}

// DecodeEntry undoes EncodeEntry.
func DecodeEntry(name string, entry []byte) (*Partition, error) {
	location, rest, more := bytes.Cut(entry, []byte(separator))
	p := &Partition{Name: name, Location: string(location)}
	if !more {
		return p, nil
	}
	properties, storage, more := bytes.Cut(rest, []byte(separator))
	if err := json.Unmarshal(properties, &p.Properties); err != nil || !more {
		return p, err
	}
	return p, json.Unmarshal(storage, &p.Storage)
}

// EntryLocation returns just the location in a partition's entry.
func EntryLocation(entry []byte) []byte {
	location, _, _ := bytes.Cut(entry, []byte(separator))
	return location
}
