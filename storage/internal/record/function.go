package record

import "github.com/minihive/minihive/internal/model/meta"

// Function is a stored meta.Function. It is new in version 2.
type Function struct {
	Database, Name string
	Class          string
	Resources      []Resource
	StandIns       []string
}

// Resource is a stored meta.Resource.
type Resource struct{ Kind, URI string }

// OfFunction makes the record of a function, which may be nil.
func OfFunction(f *meta.Function) *Function {
	if f == nil {
		return nil
	}
	resources := convertAll(f.Resources, func(r meta.Resource) Resource { return Resource(r) })
	return &Function{Database: f.Database, Name: f.Name, Class: f.Class, Resources: resources, StandIns: f.StandIns}
}

// Meta undoes OfFunction.
func (f *Function) Meta() *meta.Function {
	if f == nil {
		return nil
	}
	resources := convertAll(f.Resources, func(r Resource) meta.Resource { return meta.Resource(r) })
	return &meta.Function{Database: f.Database, Name: f.Name, Class: f.Class, Resources: resources, StandIns: f.StandIns}
}
